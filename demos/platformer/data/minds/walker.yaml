# Walks the way it faces, and turns at a wall. Given a route by the level, it walks that instead.
name: walker
extends: [foe.yaml, ../barks/foe.yaml]
behavior:
  - {name: rounds, when: me.route > 0, do: rounds, walls: stop}
  - {name: walk, do: walk}
animation: {sheet: ../art/walker.json, table: ../looks/walker.yaml}

difficulty:
  cunning:
    constants:
      notice: 16   # tiles within which it minds the hero
      clear: 0.85  # from where he lands: out from under his feet, and no further
    perception:
      values:
        beyond: me.position.x - group.landing.position.x
        under: group.landing.impact > 0 and abs(group.landing.position.y - me.position.y) < 1.5
        heading: 2 * (group.hero.velocity.x >= 0) - 1
        # The side that he is running to, if it can get there before he is down; or else the nearer.
        side: heading * (2 * (beyond * heading + 3.3 * group.landing.impact > $clear or beyond * heading > 0) - 1)
        room: {computation: room, of: group.hero}
    behavior:
      - {name: sidestep, $before: rounds, when: under and abs(beyond) < $foe.sidestep, do: station, target: group.landing, x: side * $clear, edges: stop}
      - {name: spread, $before: rounds, when: room < $foe.spread - 0.5 and gap < $notice, hold: 0.1, do: walk, way: -toward, walls: stop, edges: stop}
      - {name: hang_back, $before: rounds, when: room < $foe.spread and gap < $notice, do: stop}
      - {name: meet, $before: rounds, when: gap < $notice, do: station, target: group.hero, within: 0.2, edges: stop}
      - {name: walk, edges: turn}
      - name: voice
        situations:
          sidestep:
            when: behavior.move == 'sidestep' and group.landing.impact < 0.2 and abs(beyond) < 1.5 and mercy == 0
            chance: 0.4
            cooldown: 5
            shared_cooldown: 6
            lines: ["Missed me!", "After you.", "Whoops, not there.", "We read the manual."]
