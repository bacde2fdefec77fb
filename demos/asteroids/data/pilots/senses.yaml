# What the `layered` and `tree` pilots know, and how they fly. Each adds its own decisions.
name: senses
extends: ship.yaml

# Where is there room? The map `danger` is fed by rocks, saucers, their bolts and the planet.
location:
  interval: 0.1
  refuge: {map: danger, ask: least, range: 200, distance_cost: 0.03, neighborhood: 120, loyalty: 0.02}

# A player sees the whole screen, but a prize behind the planet is not worth flying at.
perception:
  rocks: {tags: rock, through_walls: yes, capacity: 192, list: yes}
  shots: {tags: shot, through_walls: yes, capacity: 32, list: yes}
  saucers: {tags: saucer, through_walls: yes, list: yes}
  bolts: {tags: bolt, through_walls: yes, capacity: 24, list: yes}
  planet: {tags: planet, through_walls: yes, capacity: 1}
  prize: {tags: prize, range: 380, remember: 0.3, hysteresis: 0.2}
  values:
    forecast: {computation: forecast}   # what each shot will hit, and the fragments to come
    threat: {computation: threat}       # what in that forecast comes at the ship first

# Every command is first flown ahead through the forecast.
motion:
  dodging: {forecast: forecast, shield: shielded, horizon: 1.3}
