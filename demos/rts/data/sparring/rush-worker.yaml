# One worker gathers, and all the others attack. docs/rts-sparring.md explains the keys.
name: rush-worker
traits: {command_rate: 200, reaction: 0}
strategy:
  interval: 0.27
  spar:
    gatherers: 1
    wants: [worker]
