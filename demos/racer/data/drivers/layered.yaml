# The driver of the player's car. No difficulty changes it.
name: layered
extends: driver.yaml
traits: {skill: 1, aggression: 0.6, mistakes: 0.15}
