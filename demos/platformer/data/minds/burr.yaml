# A walker that cannot be stomped.
name: burr
extends: [walker.yaml, ../barks/burr.yaml]
animation: {sheet: ../art/burr.json}
