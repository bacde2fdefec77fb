# A brick is struck as a block is. Only a powered-up hero breaks it, so only he should want to.
name: brick
extends: block.yaml
constants: {prize: 0, bricks: 1}
