# Wildlife grazes, drifts with its herd, and runs from anybody who comes near.
name: beast
tags: beast
perception:
  interval: 0.6
  percepts:
    stranger: {tags: stranger, range: 4, through_walls: true, remember: 2, capacity: 1}
    herd: {tags: beast, range: 8, through_walls: true, capacity: 4, list: true, when: behavior.move == 'roam'}
behavior:
  interval: 0.4
  entries:
    - name: flee
      when: stranger.known
      do: combine
      forces: [{do: flee, target: stranger}, avoid_walls]
    - {name: roam, do: flock, others: herd, pace: 0.3, timeout: 3, retry: 9}
motion:
  interval: 0.2
  navigate: straight
animation: {table: ../looks/beast.yaml}
