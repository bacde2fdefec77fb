# The boss. Each phase is a round of moves in a fixed order, each with a tell before it and a daze after.
# It is guarded but for those dazes, and every second blow begins the next phase.
#
#   1  roar, charge, daze; slam, daze
#   2  three embers; roar, charge, daze; a slam that scatters embers, daze
#   3  two such slams, daze; four embers; two charges, daze
name: boss
extends: [foe.yaml, ../barks/boss.yaml]
perception:
  values:
    guarded: tactics.request != 'dazed' or animation.committed
tactics:
  moods:
    values:
      anger: {half_life: 25, causes: {on: own.hurt, add: 0.3}}
    do:
      machine:
        publish: phase
        states:
          waiting:
            transitions: {when: gap < 14 and me.on_screen, to: proud}
          proud:
            transitions: {when: health <= 4 and mercy == 0, to: cross}
            do:
              script:
                - {request: roar, for: 1.1}
                - charge
                - &long_daze {request: dazed, for: 2.4, until: mercy > 0}
                - &recover {name: recover, wait: forever, until: mercy == 0}
                - &slam {name: slam, steps: [{request: crouch, for: 0.6}, {together: [leap, bear_down]}]}
                - *long_daze
                - *recover
          cross:
            transitions: {when: health <= 2 and mercy == 0, to: furious}
            do:
              script:
                - {do: ember, repeat: 3}
                - {request: roar, for: 0.9}
                - charge
                - &daze {request: dazed, for: 2, until: mercy > 0}
                - *recover
                - *slam
                - scatter
                - *daze
                - *recover
          furious:
            do:
              script:
                - {name: slams, repeat: 2, steps: [*slam, scatter]}
                - &short_daze {request: dazed, for: 1.6, until: mercy > 0}
                - *recover
                - {do: ember, repeat: 4}
                - {name: charges, repeat: 2, steps: [{request: roar, for: 0.7}, charge]}
                - *short_daze
                - *recover
behavior:
  - {name: reel, when: mercy > 0, do: play, gesture: hurt}
  - {name: dazed, requested: true, do: play}
  - {name: roar, requested: true, do: play}
  - {name: crouch, requested: true, do: play, gesture: slam}
  - {name: leap, requested: true, do: jump}
  - {name: bear_down, requested: true, do: station, target: group.hero, fixed: true, run: true, within: 0.4, x: "clamp(across, -7, 7) - across", walls: stop, timeout: 3}
  - {name: charge, requested: true, do: station, target: group.hero, fixed: true, run: true, within: 0.5, x: 6 * toward, walls: stop, edges: stop, timeout: 4}
  - {name: rush, when: behavior.move == 'charge', do: play, gesture: charge}
  - name: ember
    requested: true
    commit: animation.committed
    target: group.hero
    steps: [{do: play, gesture: throw, until: release, seconds: 0.6}, throw, {do: wait, seconds: 0.45}]
  - name: scatter
    requested: true
    steps: [{do: throw, x: 5, y: 1}, {do: wait, seconds: 0.1}, {do: throw, x: -5, y: 1}, {do: wait, seconds: 0.4}]
  - {name: glare, when: abs(across) > 1 and guarded, do: face, target: group.hero}
animation: {table: ../looks/boss.yaml}
