# A pupil of `layered`. docs/asteroids-learning.md has the two commands that remake its network.
name: neural
extends: pupil.yaml

behavior:
  # A network gives the mean of what it was shown, which is milder than any one answer.
  # It coasts after a dodge, since braking at once would often put it back in the rock's way.
  - {name: dodge, file: neural.network, throttle: 2 * thrust, inhibits: rest, inhibit_for: 0.35}
