# Walks the way it faces, and turns at a wall. Given a route by the level, it walks that instead.
name: walker
extends: [foe.yaml, ../barks/foe.yaml]
behavior:
  - {name: rounds, when: me.route > 0, do: rounds, walls: stop}
  - {name: walk, do: walk}
