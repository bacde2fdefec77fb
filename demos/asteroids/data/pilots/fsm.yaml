# The textbook pilot, as a baseline: one state at a time, and only the nearest rock in mind.
name: fsm
extends: ship.yaml

traits:
  reach: 400    # it attacks a rock that is nearer than this
  warning: 0.5  # seconds before a collision at which it evades

perception:
  rock: {tags: rock saucer, through_walls: yes, capacity: 1, horizon: 2, clearance: 10}
  prize: {tags: prize, range: 380, capacity: 1}

tactics:
  machine:
    transitions:   # from any state
      - {to: evade, when: rock.known and rock.impact < warning and shielded < warning}
    states:
      approach:
        do: approach
        transitions:
          - {to: collect, when: prize.known and (not rock.known or prize.distance < rock.distance)}
          - {to: attack, when: rock.known and rock.distance < reach}
      attack:
        do: attack
        transitions:
          - {to: collect, when: prize.known and (not rock.known or prize.distance < rock.distance)}
          - {to: approach, when: not rock.known or rock.distance > reach * 1.2}
      evade:
        do: evade
        dwell: 0.2
        transitions: {to: attack, when: not rock.known or rock.impact > warning}
      collect:
        do: collect
        transitions: {to: attack, when: not prize.known or rock.known and prize.distance > rock.distance * 2}

behavior:
  - {name: evade, requested: yes, priority: 70, do: evade, target: rock}
  - {name: collect, requested: yes, do: pursue, target: prize, pace: 0.7}
  - {name: approach, requested: yes, do: pursue, target: rock, pace: 0.6}
  - name: attack
    requested: yes
    do: fire
    target: rock
    speed: $gun.speed
    muzzle: $ship.radius
    reload: 0.01   # the game holds the trigger to the gun's own rate
  - {name: steady, do: stop}
