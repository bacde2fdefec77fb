# What the pilots that learn share: a plain gun, a radar, and a network that does all the dodging.
# `neural` and `evolved` each name their network, and `--brain FILE.network` flies your own.
name: pupil
abstract: true
extends: ship.yaml

perception:
  hazards: {tags: rock saucer bolt, through_walls: yes, range: 360, capacity: 96, list: yes, remember: 0}
  menace: {tags: rock saucer, rank: soonest, horizon: 1.5, clearance: 14, remember: 0}   # or else the nearest
  prize: {tags: prize, range: 380, capacity: 1}
  values:
    radar: {computation: radar}   # how dangerous each way looks; the columns of --lessons

behavior:
  - name: dodge
    priority: 40
    when: radar.course > 0   # the moments that lessons are taken from
    do: neural
    from: radar
    # A network answers with the mean of what it was shown, which is milder than any one answer.
    throttle: 3 * thrust
    steer: {value: 3 * turn, when: abs(turn) > 0.5}   # otherwise the gun keeps the nose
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
