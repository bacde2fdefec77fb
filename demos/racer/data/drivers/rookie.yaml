# Keen, a little slow, and easily rattled.
name: rookie
extends: driver.yaml
constants: {talent: -0.09}
traits: {aggression: 0.55, mistakes: 0.8}
