# Shows the way past a place where the hero keeps failing. It has the bot's senses and motion, but
# walks wherever a walk will do, and waits when it is far ahead. It touches nothing, so it shows a
# way that needs no rebound.
name: ghost

perception:
  values:
    screen: {computation: screen}

behavior:
  - {name: wait, when: screen.lead > 13 and grounded, do: stop, hold: 0.5}
  - {name: lead, do: advance, pace: 0.5}

motion:
  model: player
  caution: 2   # a person who follows it needs more room than the bot does
  lookahead: {horizon: 1.8, linger: 0.6, greed: 1.6, budget: 1200, burst: 24000}
animation: {sheet: ../art/ghost.json, table: ../looks/hero.yaml}
