# The numbers of the rules. Lengths are tiles and times are seconds. The characters' own are in
# breeds.yaml. Override any with --set, such as --set cannon.period=2.
document: tuning

enemies: plain        # or cunning
ghost: true           # whether a ghost shows the way after repeated failure
companion: true
lives: 5
coins_for_life: 100   # each so many coins give a life; 0 for never
shots: 2              # of the hero's in the air at once
dying: 1.2            # the pause before the next life
cheering: 2           # the pause before the next level

foe:
  wake: 2             # a foe wakes this far outside the screen
  sleep: 16           # and sleeps again this far outside it
  posting: 24         # how far from its own place the overseer may post it
  lob: 0.7            # the least time that an aimed shot with weight is in the air
  sidestep: 4         # a cunning foe minds a landing of the hero's that is this near
  spread: 2.5         # and leaves an ally this much room
  feint: 0.25         # a cunning walker gives ground until the hero is this long away; 0 for never

cannon:
  period: 3.3
  shy: 2              # it holds its fire while the hero is this near, left or right

help:
  failures: 3         # deaths at one place before the ghost comes
  place: 10           # deaths this far apart are at one place; the ghost leads as far past it
  ghost_stays: 12     # at most
  ghost_rests: 1      # before it starts again
  rejoin: 1.5         # the companion comes back after so long off the screen
  reach: 3            # and hands over a prize from this near

props:                # crates, see-saws, bridges and debris
  gravity: 50
  hero_mass: 1.5
  crate_mass: 1       # of each square tile
  plank_mass: 0.2     # of each tile's length, of a see-saw or a bridge
  friction: 0.7
  push: 4             # the speed of a pushed crate
  tilt: 20            # degrees that a see-saw tips each way
  sag: 0.03           # of an empty bridge, as a share of its span
  debris_life: 1.5
