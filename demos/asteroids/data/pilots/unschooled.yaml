# A plain gun and a radar, and no dodging at all: what the pilots that learn start from, and what
# they are measured against.
name: unschooled
extends: ship.yaml

perception:
  hazards: {tags: rock saucer bolt, through_walls: yes, range: 360, capacity: 96, list: yes, remember: 0}
  menace: {tags: rock saucer, rank: soonest, horizon: 1.5, clearance: 14, remember: 0}   # or else the nearest
  prize: {tags: prize, range: 380, capacity: 1}
  values:
    radar: {computation: radar}   # how dangerous each way looks; the columns of --lessons

behavior:
  - {name: collect, priority: 35, do: pursue, target: prize, pace: 0.7}
  - name: shoot
    priority: 30
    when: menace.distance < 550
    do: fire
    target: menace
    speed: $gun.speed
    muzzle: $ship.radius
    reload: 0.01   # the game holds the trigger to the gun's own rate
  - {name: rest, priority: 20, do: stop}
