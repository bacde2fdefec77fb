# Not the quickest, but hard to get past.
name: blocker
extends: driver.yaml
constants: {talent: -0.075}
traits: {aggression: 0.75, mistakes: 0.3}
