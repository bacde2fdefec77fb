# A walker that cannot be stomped.
name: burr
extends: [walker.yaml, ../barks/burr.yaml]
animation: {sheet: ../art/burr.json}

# It has nothing to fear from his feet, so its sidestep is to the very spot.
difficulty:
  cunning:
    constants: {clear: 0}
