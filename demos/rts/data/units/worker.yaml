# Every unit that carries a load.
name: worker
extends: unit.yaml

tactics:
  machine:
    states:
      duty:
        transitions:
          - {when: peril.known, to: flee, interrupt: true}
          - {when: foe.known, to: fight, interrupt: true}
      fight:
        transitions:
          - {when: not foe.known or peril.known, resume: true}
      flee:
        do: {request: flee, keep: true}
        transitions:
          - {on: order, resume: true}
          - {when: not peril.known, resume: true}

behavior:
  entries:
    - {name: call, $before: fight, do: call_for_help, target: peril, cooldown: 3}
    - {name: flee, $before: fight, requested: true, do: take_cover, target: peril}
    - {name: gather, $before: guard, requested: true, do: gather, retry: 0}
    - {name: build, $before: guard, requested: true, do: build, retry: 0}
    - {name: shelter, $before: guard, requested: true, do: shelter, retry: 0}

motion:
  avoid:
    unless: >-
      behavior.move == 'gather' or behavior.move == 'build' or
      behavior.move == 'flee' or behavior.move == 'shelter' or $desperate
