# The numbers of the rules, which hold for every car alike. Save this file and the running game takes
# them up. `--set pit.seconds=5` overrides one for a run, and the drivers' files read any of them as
# `$pit.seconds`. Lengths are metres and times seconds; grip is a share of a new slick's on dry tarmac.
# A trial has no wear, rain, oil or slipstream, whatever stands here.
document: tuning

surfaces:            # resistance, times the speed, is a deceleration
  kerb: {grip: 0.93, resistance: 0.01}
  grass: {grip: 0.55, resistance: 0.14}
  oil: {grip: 0.45, resistance: 0}
  verge: 0.7         # beyond the edge, at which a wheel feels all of the kerb or the grass

tyres:               # grip on a dry road and a soaked one; the share left when worn out; the
                     # distance that they last at the limit of grip on a dry road
  slicks: {dry: 1, wet: 0.56, worn: 0.65, life: 8300}
  wets: {dry: 0.88, wet: 0.78, worn: 0.65, life: 4000}
  slide_wear: 3      # a full slide adds this many times the wear of driving at the limit
  wet_wear: 0.25     # the share of the wear that is left on a soaked road

slipstream:
  length: 60
  shelter: 0.55      # the share of the drag that it would take away at no distance

pit:
  speed: 27          # the limiter's
  seconds: 2         # to change tyres
  box_length: 8      # a crew catches its car when the car's middle is within this box,
  box_width: 5
  box_speed: 4       # and it is no faster than this

collisions:
  cars: {bounce: 0.2, friction: 0.1}
  barriers: {bounce: 0.15, friction: 0.2}

weather:
  soak: 40           # for the road to go from dry to soaked
  dry: 100           # and back

cuts:
  allowance: 10      # that one trip over the grass may gain
  penalty: 0.1       # seconds at the limiter's speed for each metre more

race:
  light: 0.6         # between starting lights
  blue_flag: 1.5     # how close behind a lapping car must be
  patience: 45       # the race ends this long, and two of the winner's laps, after the winner
  abandon: 600       # or when the leader has made no progress for this long
