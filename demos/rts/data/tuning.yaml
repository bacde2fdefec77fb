# The numbers of the rules. Lengths are tiles and times are seconds. Each kind's own are in
# kinds.yaml. Override any with --set, such as --set start.ore=1000.
document: tuning

scenario: skirmish    # or battle: two armies, and no towns

start:
  workers: 6
  ore: 200
  timber: 100

commands:
  per_minute: 200     # no 60 s ever holds more
  burst: 12           # how many can be saved up, and given at once

building:
  foundation: 0.1     # the share of its health that a building is founded with
  helper: 0.5         # each worker after the first adds this share of one's work
  repair_speed: 0.6   # against the speed of building
  repair_cost: 0.3    # to mend all of a building's health, as a share of its price
  pocket: 64          # nobody is left, or set down, in a space of fewer tiles

combat:
  reveal: 2           # whoever hurts something is in its side's sight for so long
  aim: 0.5            # a unit that shoots stands still for so long
  splash_edge: 0.4    # the share of a shell's damage at the edge of its burst
  friendly_fire: 0    # the share that it does to the shooter's own side
  knock: 4            # the speed at which it throws back a unit of radius 0.35
  drag: 6             # how fast that speed fades, per second

stall:
  stride: 1           # ground is new when it is this far from wherever the unit has lately been
  memory: 30          # how long ago lately is
  arrival: 2          # to end a move this near its goal is progress too
  rest: 5             # the clock waits while a unit has no order, and starts afresh after so long

battle:
  units: 1000         # of each side
