# One barracks, and a stream of heavy units. docs/rts-sparring.md explains the keys.
name: rush-heavy
traits: {command_rate: 200, reaction: 0}
strategy:
  interval: 0.27
  spar:
    daring: 0.8
    timber: 0.3
    wants:
      - {make: barracks, builders: 3, front: true}
      - {make: worker, count: 4}
      - heavy
      - {make: worker, count: 6}
      - base
