# Dares everything, and often pays for it.
name: hothead
extends: driver.yaml
constants: {talent: -0.02}
traits: {aggression: 1, mistakes: 0.9}
