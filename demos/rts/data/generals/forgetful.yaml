# The layered general without a model of its opponent, to measure what that is worth.
extends: layered.yaml
name: forgetful
traits: {insight: 0}
