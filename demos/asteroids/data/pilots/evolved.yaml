# A pupil with no teacher: its network was bred in the gauntlet. This remakes it, bit for bit:
#   demos/run asteroids --evolve demos/asteroids/data/pilots/evolved.network
name: evolved
extends: pupil.yaml

behavior:
  - {name: dodge, file: evolved.network}
