# The boss. Each phase is a round of moves in a fixed order, each with a tell before it and a daze after.
# It is guarded but for those dazes, and every second blow begins the next phase.
#
#   1  roar, charge, daze; slam, daze
#   2  three embers; roar, charge, daze; slam, daze
#   3  two slams that scatter embers, daze; five embers; two charges, daze
name: boss
extends: [foe.yaml, ../barks/boss.yaml]
perception:
  values:
    guarded: tactics.request != 'dazed'
tactics:
  moods:
    values:
      anger: {half_life: 25, causes: {on: own.stomped, add: 0.3}}
    do:
      machine:
        publish: phase
        states:
          waiting:
            transitions: {when: gap < 15 and me.on_screen, to: fighting}
          fighting:
            transitions: {when: mercy > 0, to: reeling}
            states:
              choosing:
                transitions:
                  - {when: health > 4, to: proud}
                  - {when: health > 2, to: cross}
                  - {to: furious}
              proud:
                do:
                  script:
                    - &tell {request: roar, for: 1}
                    - &charge {request: charge, for: 2.5, until: wall != 0 or at_edge}
                    - &long_daze {request: dazed, for: 2.4}
                    - &crouch {request: crouch, for: 0.6}
                    - &slam {name: slam, together: [leap, bear_down]}
                    - *long_daze
              cross:
                do:
                  script:
                    - {do: ember, repeat: 3}
                    - *tell
                    - *charge
                    - &daze {request: dazed, for: 1.9}
                    - *crouch
                    - *slam
                    - *daze
              furious:
                do:
                  script:
                    - {name: slams, repeat: 2, steps: [*crouch, *slam, scatter]}
                    - &short_daze {request: dazed, for: 1.5}
                    - {do: ember, repeat: 4}
                    - {name: charges, repeat: 2, steps: [{request: roar, for: 0.7}, *charge]}
                    - *short_daze
          reeling:
            do: reel
            transitions: {when: mercy == 0, to: fighting}
behavior:
  - {name: reel, requested: true, do: play, gesture: hurt}
  - {name: dazed, requested: true, do: play}
  - {name: roar, requested: true, do: play}
  - {name: crouch, requested: true, do: play, gesture: slam}
  - {name: leap, requested: true, do: jump}
  - {name: bear_down, requested: true, do: station, target: group.hero, fixed: true, run: true, within: 0.4, x: "clamp(across, -7, 7) - across", walls: stop}
  - {name: charge, requested: true, do: walk, way: across, run: true, walls: stop, edges: stop}
  - {name: rush, when: behavior.move == 'charge', do: play, gesture: charge}
  - name: ember
    requested: true
    target: group.hero
    steps: [{do: play, gesture: throw, until: release, seconds: 0.6}, throw, {do: wait, seconds: 0.45}]
  - {name: scatter, requested: true, steps: [{do: throw, x: 5, y: 1}, {do: throw, x: -5, y: 1}]}
  - {name: glare, when: abs(across) > 1 and guarded, do: face, target: group.hero}
