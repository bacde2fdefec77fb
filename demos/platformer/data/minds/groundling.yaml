# A foe that goes on foot. When cunning, two reflexes outrank whatever else it is doing: it steps out
# from under the hero, and it leaves room to an ally that is nearer to him.
abstract: true
extends: foe.yaml
difficulty:
  cunning:
    constants:
      notice: 16   # tiles within which it minds the hero
      clear: 0.85  # from where he lands: out from under his feet, and no further
    perception:
      values:
        heedful: gap < $notice
        beyond: me.position.x - group.landing.position.x
        above: group.landing.position.y - me.position.y
        under: group.landing.impact > 0 and above > -1.5 and above < 1.5 + 1.5 * (not grounded)
        heading: 2 * (group.hero.velocity.x >= 0) - 1
        # The side that he is running to, if it can get there before he is down; or else the nearer.
        side: heading * (2 * (beyond * heading + me.pace * group.landing.impact > $clear or beyond * heading > 0) - 1)
        room: {computation: room, of: group.hero}
    behavior:
      - {name: sidestep, when: heedful and under and abs(beyond) < $foe.sidestep, do: station, target: group.landing, x: side * $clear, edges: stop}
      - {name: spread, when: heedful and room < $foe.spread - 0.5, hold: 0.1, do: walk, way: -toward, walls: stop, edges: stop}
      - {name: hang_back, when: heedful and room < $foe.spread, do: stop}
