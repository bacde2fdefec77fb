# The player. The keys outrank `dash` and `steal`, and turn off `autopilot`, which is reckless.
name: thief
tags: thief
traits: {speed: 165, sneak: 80, crackers: 3, autopilot: 1}

sources:
  - {name: keys, signals: move, priority: 50}

perception:
  guard: {ignore: thief, range: 150, remember: 2, when: autopilot}

behavior:
  - {name: bang, when: crackers > 0 and (lighting or guard.visible),
     do: act, amount: 600, cooldown: 2}
  - {name: step, when: stride > sneak + 10, do: act, amount: 260, cooldown: 0.3}
  - {name: dash, when: guard.known, do: go, target: prize}
  - {name: steal, do: go, target: prize, pace: 0.5}

motion: {acceleration: 1400}
