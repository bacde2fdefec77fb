name: hunter
extends: [foe.yaml, ../barks/hunter.yaml]
behavior:
  - {name: hunt, when: gap < 14, do: station, target: group.hero, run: true, walls: jump, edges: stop}
animation: {sheet: ../art/hunter.json, table: ../looks/jumper.yaml}
