# Towers, then one large army; and again if that fails. docs/rts-sparring.md explains the keys.
name: turtle
traits: {command_rate: 200, reaction: 0}
strategy:
  interval: 0.27
  spar:
    timber: 0.36
    wave: 50
    daring: 1.2
    wants:
      - {make: barracks, builders: 2}
      - {make: tower, builders: 2, front: true}
      - {make: worker, count: 10}
      - {make: tower, count: 2, front: true}
      - {make: worker, count: 16}
      - {make: tower, count: 3, front: true}
      - {make: heavy, count: 2}
      - {make: ranged, count: 4}
      - {make: barracks, count: 3}
      - {make: heavy, count: 6}
      - {make: ranged, count: 10}
      - {make: worker, count: 18}
      - workshop
      - fletching
      - {make: light, count: 4}
      - {make: siege, count: 2}
      - blades
      - {make: heavy, count: 11}
      - {make: ranged, count: 20}
      - plating
      - {make: heavy, count: 24}
      - ranged
      - base
