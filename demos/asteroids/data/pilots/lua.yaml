# A pilot whose skills are the three functions of lua.lua, in place of the game's C.
name: lua
extends: ship.yaml

perception:
  rocks: {tags: rock saucer, through_walls: yes, capacity: 24, list: yes}
  threats: {tags: rock saucer bolt, through_walls: yes, capacity: 6, list: yes, rank: soonest, horizon: 1.5, clearance: 12}
  prize: {tags: prize, range: 380, capacity: 1}

behavior:
  - name: evade
    priority: 70
    when: threats.known and threats.impact < min(alarm, 0.8) and shielded < threats.impact
    hold: 0.2
    do: lua
    file: lua.lua
    call: evade
  - {name: collect, priority: 40, target: prize, do: lua, file: lua.lua, call: collect}
  - {name: shoot, priority: 30, do: lua, file: lua.lua, call: shoot, args: {muzzle: $ship.radius}}
  - {name: steady, do: stop}
