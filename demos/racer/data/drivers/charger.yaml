# Quick, and goes for any gap.
name: charger
extends: driver.yaml
constants: {talent: 0.01}
traits: {aggression: 0.85, mistakes: 0.4}
