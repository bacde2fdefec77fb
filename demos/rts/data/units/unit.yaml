# What workers and soldiers share. Their numbers are in ../kinds.yaml, and the game sets `health` (a
# share), `speed` and `rank` from those, and `caution` and `priority` as they act. `stalled`
# is the whole seconds for which their orders have got them nowhere.
# docs/rts-units.md explains the game's own words.
name: unit
abstract: true
constants:
  thought: 0.2    # seconds between updates. A new order wakes every layer at once
  desperate: stalled >= 8 and order.name and foe.count <= 200
traits: {health: 1, caution: 0, stalled: 0}

perception:
  interval: $thought
  values:
    foe: {computation: best_target, topics: order}
    peril: {computation: worst_peril, topics: order}

# An interruption is pushed on the machine's stack, and the order resumes after it.
tactics:
  interval: $thought
  machine:
    publish: mode
    states:
      duty:
        do:
          tree:
            reactive_selector:
              - {when: order.name, do: obey}
              - {request: guard, keep: true}
      fight:
        do: {request: fight, keep: true}

behavior:
  interval: $thought
  entries:
    - {name: fight, requested: true, do: strike, target: foe}
    - {name: attack, requested: true, do: assault, retry: 0}
    - {name: move, requested: true, do: go_as_told, retry: 0}
    - {name: attack_move, requested: true, do: go_as_told, retry: 0}
    - {name: hold, requested: true, do: stand_firm}
    - {name: guard, requested: true, do: keep_post}

motion:
  acceleration: 30
  marches: true
  navigate: {rethink: 10}
  avoid:
    method: crowd
    horizon: 1
    # Friends may overlap, so one that is held up squeezes past. That would heap a battle line up, so
    # there it waits longer, and among hundreds it waits its turn.
    squeeze: 0.8 + 4.5 * (foe.awareness > 0 and order.name != 'move') + 1000 * (foe.count > 200)
    unless: $desperate

animation: {table: ../looks/soldier.yaml}
