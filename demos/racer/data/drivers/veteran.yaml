# Quick and patient, and hardly ever errs.
name: veteran
extends: driver.yaml
constants: {talent: 0.055}
traits: {aggression: 0.4, mistakes: 0.08}
