# A fuzzy state machine: every urge is active to a degree, and their pulls add up to one course.
name: fuzzy
extends: ship.yaml

traits:
  reach: 300    # beyond this from the nearest rock, it wants to close in
  room: 140     # within this, it wants to back away
  warning: 2    # seconds before a collision at which it starts to mind

perception:
  rock: {tags: rock saucer, through_walls: yes, capacity: 1}
  threat: {tags: rock saucer bolt, through_walls: yes, capacity: 4, rank: soonest, horizon: 2, clearance: 14}
  prize: {tags: prize, range: 380, capacity: 1}

tactics:
  fuzzy_machine:
    states:
      approach:
        degree: (rock.distance - reach) / 200
        do: {steer: {toward: rock, lead: 1, weight: 0.5}}
      withdraw:
        degree: rock.known * (1 - rock.distance / room)
        do: {steer: {away: rock, lead: 0.3}}
      collect:
        degree: prize.known * (1 - prize.distance / 500)
        do: {steer: {toward: prize, lead: 1, entry: swerve}}
      evade:
        degree: threat.known * (shielded < 1) * (1 - threat.impact / warning)
        fall: 0.3
        do: {steer: {away: threat, lead: 1, weight: 2}}
      # Of a group, only the strongest is active: one gun, one target.
      attack:
        group: gun
        degree: rock.known * 0.3
        do: {request: shoot, target: rock, keep: yes}
      defend:
        group: gun
        degree: threat.known * (1 - threat.impact / 2)
        do: {request: shoot, target: threat, keep: yes}

behavior:
  - {name: swerve, requested: yes, priority: 70, do: steer}
  - name: shoot
    requested: yes
    do: fire
    speed: $gun.speed
    muzzle: $ship.radius
    reload: 0.01   # the game holds the trigger to the gun's own rate
  - {name: steer, requested: yes, do: steer}
  - {name: steady, do: stop}
