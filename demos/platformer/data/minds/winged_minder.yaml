# It hops as a winged snail does, and minds ledges only once it has lost its wings.
name: winged_minder
extends: winged_snail.yaml
animation: {sheet: ../art/winged_minder.json}
