name: steering
extends: ship.yaml
perception:
  rock: {tags: rock saucer, capacity: 1}
behavior:
  - {name: fly, do: combine, forces: [wander]}
