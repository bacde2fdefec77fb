# Steering forces by priority: each spends its length out of the ship's top speed, and those below
# get what is left. The gun outranks them all, so while it has a mark they have only the throttle.
name: steering
extends: ship.yaml

perception:
  hazards: {tags: rock saucer bolt planet, through_walls: yes, capacity: 12, list: yes, remember: 0}
  menace: {tags: rock saucer, rank: soonest, horizon: 1.5, clearance: 14, remember: 0}   # or else the nearest
  prize: {tags: prize, range: 380, capacity: 1}

behavior:
  - name: shoot
    priority: 30
    when: menace.distance < 550 and urge != 'collect'   # fetching a prize takes the nose
    do: fire
    target: menace
    speed: $gun.speed
    muzzle: $ship.radius
    reload: 0.01   # the game holds the trigger to the gun's own rate
  - name: fly
    priority: 20
    do: combine
    by: priority
    publish: urge   # the force that has the largest part
    forces:
      swerve: {do: avoid_obstacles, others: hazards, gap: 10, horizon: 1}   # a guard: it has the last word
      room: {do: separate, others: hazards, gap: 70, weight: 1.5}
      collect: {do: intercept, target: prize, pace: 0.7}
      approach: {do: arrive, target: menace, distance: 300, pace: 0.2}
