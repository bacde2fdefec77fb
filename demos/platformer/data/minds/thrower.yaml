# Lobs a nut at where the hero stands, and backs away if he comes close. The nut leaves on the frame
# that its clip marks `release`; with no animation, after the wind-up's `seconds`.
name: thrower
extends: [groundling.yaml, ../barks/thrower.yaml]
tactics:
  moods:
    do:
      tree:
        reactive_selector:
          - name: pelt
            when: abs(across) < 13 and abs(down) < 9 and me.on_screen
            hold: 1
            script:
              repeat: forever
              steps:
                - throw
                - {name: shuffle, if: abs(across) < 5, request: back_off, for: 0.7, else: {wait: 0.7}}
                - {wait: 0.7}
          - {when: me.route > 0, request: rounds}
          - wait: forever
behavior:
  - name: throw
    requested: true
    commit: animation.committed
    target: group.hero
    steps:
      - {do: play, gesture: throw, until: release, seconds: 0.6}
      - throw
  - {name: back_off, requested: true, do: walk, way: -across, walls: stop, edges: stop}
  - {name: rounds, requested: true, do: rounds, walls: stop, edges: stop, pause: 0.5}
  - {name: watch, when: abs(across) > 0.5, do: face, target: group.hero}
animation: {table: ../looks/thrower.yaml}

# While he is in the air, it throws at where he will land.
difficulty:
  cunning:
    behavior:
      - name: throw
        steps:
          - {do: play, gesture: throw, until: release, seconds: 0.6}
          - {do: throw, x: (group.landing.position.x - group.hero.position.x) * (group.landing.impact > 0)}
