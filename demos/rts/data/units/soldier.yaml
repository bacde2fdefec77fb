# Every armed unit that is no worker.
name: soldier
extends: unit.yaml
constants:
  # Badly outnumbered by those whom it can outrun, or nearly dead among friends who can cover it.
  losing: (peril.strength > 2.5 and peril.impact > 0) or (peril.count >= 2 and health < 0.25)

perception:
  percepts:
    cry: {sense: hearing, sounds: help, through_walls: true, remember: 5, capacity: 1}
  values:
    press: {computation: nearest_press, topics: order}

tactics:
  machine:
    states:
      duty:
        transitions:
          - {when: $losing, to: fall_back, interrupt: true}
          - {when: foe.known, to: fight, interrupt: true}
          - {when: cry.known and not order.name, to: help, interrupt: true}
      fight:
        transitions:
          - {when: not foe.known, resume: true}
          - {when: $losing, to: fall_back, interrupt: true}
      help:
        cooldown: 2
        do: {request: help, target: cry}
        transitions:
          - {when: order.name or foe.known, resume: true}
          - {on: ended, resume: true}
      fall_back:
        cooldown: 12
        do: {request: fall_back, target: peril}
        transitions:
          - {on: order, resume: true}
          - {on: ended, resume: true}
          - {after: 2.5, resume: true}

behavior:
  entries:
    - {name: fall_back, $before: fight, requested: true, do: back_off}
    - {name: keep_range, $before: fight, do: back_off, target: press}   # a reflex, while it reloads
    - {name: help, $before: guard, requested: true, do: rescue}
