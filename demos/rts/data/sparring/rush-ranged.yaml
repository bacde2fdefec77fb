# One barracks, and a stream of ranged units. docs/rts-sparring.md explains the keys.
name: rush-ranged
traits: {command_rate: 200, reaction: 0}
strategy:
  interval: 0.27
  spar:
    daring: 0.8
    timber: 0.45
    wants:
      - {make: barracks, builders: 5, front: true}
      - {make: worker, count: 4}
      - ranged
      - {make: worker, count: 6}
      - base
