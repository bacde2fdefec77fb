# Walks the way it faces, and turns at a wall. Given a route by the level, it walks that instead.
name: walker
extends: [groundling.yaml, ../barks/foe.yaml]
behavior:
  - {name: rounds, when: me.route > 0, do: rounds, walls: stop}
  - {name: walk, do: walk}
animation: {sheet: ../art/walker.json, table: ../looks/walker.yaml}

# It gives ground while he comes at it, and turns on him at the last moment.
difficulty:
  cunning:
    behavior:
      - name: feint
        $before: rounds
        when: $foe.feint > 0 and heedful and closing > me.pace and abs(across) > 1 + closing * $foe.feint
        do: walk
        way: -toward
        walls: stop
        edges: stop
      - {name: meet, $before: rounds, when: heedful, do: station, target: group.hero, within: 0.2, edges: stop}
      - {name: walk, edges: turn}
      - name: voice
        situations:
          sidestep:
            when: behavior.move == 'sidestep' and group.landing.impact < 0.2 and abs(beyond) < 1.5 and mercy == 0
            chance: 0.4
            cooldown: 5
            shared_cooldown: 6
            lines: ["Missed me!", "After you.", "Whoops, not there.", "We read the manual."]
