# Brings the car home, and seldom fights for a place.
name: steady
extends: driver.yaml
constants: {talent: -0.025}
traits: {aggression: 0.15, mistakes: 0.1}
