# The numbers of the arcade rules. Save this file and the running game takes them up.
# `--set ship.thrust=600` overrides one for a run, and the pilots' and saucers' files read any of
# them as `$ship.thrust`. The gauntlet has its own ship and gun, which nothing here changes.
# Lengths are units of a field of 1000 by 800, and times are seconds.
document: tuning

assist: no           # the evade reflex may briefly override the human
lives: 3             # ships at the start
extra_life: 10000    # points for each extra ship
respawn: 1.5         # from a death to the next ship
invulnerable: 3      # for which a new ship is safe
hyperspace: 3        # between jumps
wave_pause: 2.5      # between waves; waves.yaml has the waves themselves
rock_points: 10      # for the largest rock; the smallest gives four times as many

ship:
  radius: 15         # a change shows in the next ship
  thrust: 480        # acceleration either way
  drag: 80           # constant deceleration
  speed: 300
  turn: 230          # degrees a second

gun:
  rate: 7.5          # shots a second
  speed: 800
  life: 0.8          # for which a shot flies
  shots: 8           # in flight without a power-up

power:
  soonest: 4         # between power-ups
  latest: 10
  stay: 9            # for which one drifts
  lasts: 8           # for which it improves the gun
  radius: 14
  speed: 30
  points: 100
  rapid: 2           # how many times as fast the rapid gun fires
  spread: 9          # degrees between the spread gun's three barrels
  pierce: 4          # things that one piercing shot can destroy

saucer:
  soonest: 7         # between saucers
  latest: 13
  stay: 30           # before one leaves
  shot_speed: 270
  shot_life: 1.8

# Each saucer's craft. Its mind is in saucers/. A new radius or number of hits shows at its next visit.
dancer: {radius: 22, speed: 130, acceleration: 420, reload: 1.5, hits: 2, points: 300}
hunter: {radius: 17, speed: 140, acceleration: 260, reload: 1.3, hits: 3, points: 600}
lurker: {radius: 16, speed: 190, acceleration: 600, reload: 1.1, hits: 2, points: 1000}

planet:
  radius: 68         # below 1 there is none; a change shows in the next game

difficulty:
  easy:
    lives: 5
    saucer: {soonest: 12, latest: 20, shot_speed: 220}
  hard:
    saucer: {soonest: 4, latest: 9, shot_speed: 330}
