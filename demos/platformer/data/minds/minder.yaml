# A snail that turns at ledges.
name: minder
extends: snail.yaml
behavior:
  - {name: rounds, edges: stop}
  - {name: walk, edges: turn}
animation: {sheet: ../art/minder.json}
