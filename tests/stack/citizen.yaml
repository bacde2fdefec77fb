# One of the town's people. The game gives `errand`, `courage` and the constant `unit`, a cell's length.
name: citizen
tags: citizen

location:
  interval: 0.1
  presences:
    crowd: {reach: 2 * $unit}
  crowding: {map: crowd, ignores_self: true}

perception:
  interval: 0.1
  rival: {tags: citizen, relation: enemy, range: 8 * $unit, angle: 120, remember: 3, events: true}

behavior:
  - {name: flee, when: courage < 0.2 and rival.visible, do: evade, target: rival, hold: 0.5}
  - {name: call, steps: [{do: wait, seconds: 0.5, spread: 1}, act]}
  - name: chase
    when: courage > 0.9 and rival.known
    do: pursue
    target: rival
    distance: $unit
    timeout: 2
    cooldown: 2
  - {name: errand, when: crowding < 3, do: go, target: errand}
  - {name: roam, do: wander}

motion:
  top_speed: 3 * $unit
  acceleration: 12 * $unit
  turn_rate: 720
  avoid: crowd

animation:
  clips: {stand: 1, walk: 8, run: 6}
  channels:
    legs:
      - {clip: run, speed: {above: 2.5 * $unit}}
      - {clip: walk, speed: {above: 0.25 * $unit}, natural_speed: 1.5 * $unit}
      - stand
