# Shadows the hero from above. Once it has hung over him a while it rears, and dives at where he was.
name: flyer
extends: [foe.yaml, ../barks/flyer.yaml]
constants: {height: 4.5, range: 14}
perception:
  values:
    berth: 0   # how far to his right it hangs
tactics:
  moods:
    do:
      tree:
        reactive_selector:
          - name: harry
            when: gap < $range and me.on_screen
            while: gap < $range + 8
            script:
              repeat: forever
              steps:
                - {request: shadow, for: 2}
                - {name: close_in, request: shadow, until: abs(across + berth) < 1.5 and down > 2}
                - {request: rear, for: 0.45}
                - {request: dive, for: 0.8}
          - {when: me.route > 0, request: rounds}
          - roost
behavior:
  - {name: shadow, requested: true, do: station, target: group.hero, run: true, within: 0.6, x: berth, y: -$height}
  - {name: rear, requested: true, do: station, fixed: true, y: -0.8, within: 0.2}
  - {name: dive, requested: true, do: station, target: group.hero, fixed: true, run: true, within: 0.2}
  - {name: swoop, when: tactics.request == 'rear' or tactics.request == 'dive', do: play, gesture: dive}
  - {name: rounds, requested: true, do: rounds, walls: stop, within: 0.5}
  - {name: roost, requested: true, do: station, target: home, within: 0.5}
animation: {table: ../looks/flyer.yaml}

# A flock hangs in a row, with the eldest in the middle, and each dives at where he is going.
difficulty:
  cunning:
    perception:
      values:
        berth: ceil(me.rank / 2) * (2 * (me.rank % 2) - 1) * $foe.spread
    behavior:
      - {name: dive, x: group.hero.velocity.x * 0.5}
