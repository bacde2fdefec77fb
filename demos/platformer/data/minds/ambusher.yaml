# Lies hidden until the hero is near, shivers, springs at him, and then creeps home to hide again.
name: ambusher
extends: [groundling.yaml, ../barks/ambusher.yaml]
constants: {reach: 5.5, warning: 0.35, early: 0}
tactics:
  moods:
    do:
      tree:
        sequence:
          - parallel: [lurk, {check: abs(across) < $reach + closing * (closing > 0) * $early and abs(down) < 3 and me.on_screen, retry: forever}]
            successes: any
          - shiver
          - parallel: [pounce, {request: lunge, keep: true}]
            successes: any
          - {request: chase, timeout: 0.8, result: succeed}
          - {request: rest, timeout: 0.7, result: succeed}
          - {request: creep, timeout: 4, result: succeed}
behavior:
  - {name: lurk, requested: true, do: play, gesture: hide}
  - {name: shiver, requested: true, do: play, gesture: spring, seconds: $warning}
  - {name: pounce, requested: true, do: jump}
  - {name: lunge, requested: true, do: station, target: group.hero, run: true, fixed: true, within: 0.2}
  - {name: chase, requested: true, do: station, target: group.hero, within: 0.2, edges: stop}
  - {name: rest, requested: true, do: stop}
  - {name: creep, requested: true, do: station, target: home, fixed: true, within: 0.3, edges: stop, walls: jump}
animation: {table: ../looks/ambusher.yaml}

# It starts so many seconds early for one who is coming at it, or a run would take him past. It does
# not leave its hiding place for an ally's sake, or break off a spring.
difficulty:
  cunning:
    constants: {early: 0.3}
    behavior:
      - {name: sidestep, $after: lunge}
      - {name: spread, $remove: true}
      - {name: hang_back, $remove: true}
