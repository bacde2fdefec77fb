# Steering forces by priority: each spends its length out of the ship's top speed, and those below
# get what is left. The gun outranks them all, so while it has a mark they have only the throttle.
name: steering
extends: ship.yaml

# ../../studies/steering.yaml searches among these.
constants:
  warning: 1.5     # seconds ahead in which it looks for what will hit it
  clearance: 14    # by which that must pass to count as a miss
  loyalty: 0.1     # the share by which another must be sooner, to become its mark
  minded: 12       # hazards at once
  prize_range: 380
  gun_range: 550
  margin: 10       # by which it swerves past a hazard
  horizon: 1       # seconds ahead that it swerves for
  gap: 70          # that it keeps from hazards
  shyness: 1.5     # the weight of that wish
  greed: 0.7       # its pace toward a prize
  distance: 300    # to which it closes on its mark
  pace: 0.2        # at which it does

perception:
  hazards: {tags: rock saucer bolt planet, through_walls: yes, capacity: $minded, list: yes, remember: 0}
  menace: {tags: rock saucer, rank: soonest, horizon: $warning, clearance: $clearance, margin: $loyalty, remember: 0}   # or else the nearest
  prize: {tags: prize, range: $prize_range, capacity: 1}

behavior:
  - name: shoot
    priority: 30
    when: menace.distance < $gun_range and urge != 'collect'   # fetching a prize takes the nose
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
      swerve: {do: avoid_obstacles, others: hazards, gap: $margin, horizon: $horizon}   # a guard: it has the last word
      room: {do: separate, others: hazards, gap: $gap, weight: $shyness}
      collect: {do: intercept, target: prize, pace: $greed}
      approach: {do: arrive, target: menace, distance: $distance, pace: $pace}
