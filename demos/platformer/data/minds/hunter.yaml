# Chases the hero wherever its own jump graph leads, and is slow to give up.
name: hunter
extends: [groundling.yaml, ../barks/hunter.yaml]
behavior:
  - {name: hunt, when: gap < 14, hold: 3, do: pursue, target: group.hero}
  - {name: rounds, when: me.route > 0, do: rounds}
  - {name: return, do: go, target: home, distance: 0.5, pace: 0.6}
motion: {model: jumper, graph: hunter}
animation: {sheet: ../art/hunter.json, table: ../looks/jumper.yaml}

# It never breaks off a jump, which may be over a pit.
difficulty:
  cunning:
    perception: {values: {heedful: grounded and gap < $notice}}
