# A pupil with no teacher: its network was bred in the gauntlet. This remakes it, bit for bit:
#   demos/run asteroids --evolve demos/asteroids/data/pilots/evolved.network
name: evolved
extends: pupil.yaml

behavior:
  # It coasts after a dodge, since braking at once would often put it back in the rock's way.
  - {name: dodge, file: evolved.network, inhibits: rest, inhibit_for: 0.35}
