# An imperfect player, by the three faults that people have. None knows one foe from another.
name: clumsy
extends: player.yaml

perception:
  values:
    screen:
      range: 7      # shortsighted: it minds only what is this near
      lag: 0.12     # late: it acts on what it saw 0.12 to 0.24 s ago, and takes that to have carried on

motion:
  slips: 0.8        # times a second, its fingers stay as they were
  slip: 0.1         # for up to this long
  lookahead: {horizon: 1, linger: 0.4}
