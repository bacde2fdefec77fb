# A walker that leaves its shell.
name: snail
extends: [walker.yaml, ../barks/snail.yaml]
animation: {sheet: ../art/snail.json}
