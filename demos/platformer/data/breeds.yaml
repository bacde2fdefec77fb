# Every kind of character and shot: its body, and what comes of meeting it. What it chooses to do is
# in minds/. Lengths are tiles, times are seconds, and docs/platformer.md explains each key.
document: breeds

breeds:
  # Pip's reach is the one that the text levels assume: a jump is 1.6 to 4.2 tiles high, and clears
  # 6 tiles from a walk or 12 from a run.
  hero:
    habit: schemes
    size: [0.5, 0.75]
    walk: 10.2
    run: 20.4
    grip: 0.16
    air_grip: 0.1
    gravity: 108
    cut: 206
    fall: 26
    jump: 29.2
    lift_ticks: 17
    grace_ticks: 4
    buffer_ticks: 6
    throws: seed
    reload: 0.2
    mercy: 1.6
  ghost: {like: hero}
  companion: {like: hero, size: [0.5, 0.5], walk: 11, run: 28, grip: 0.4, air_grip: 0.35, jump: 31, lift_ticks: 18}

  walker: {habit: walks, size: [0.7, 0.75], walk: 3.3, gravity: 70, fall: 20, hurts: true, stompable: true}
  snail: {like: walker, becomes: shell}
  minder: {like: snail, habit: minds_ledges}
  burr: {like: walker, stompable: false}
  hopper: {like: walker, habit: hops, gravity: 36, jump: 13, becomes: walker}
  winged_snail: {like: hopper, becomes: snail}
  winged_minder: {like: hopper, becomes: minder}
  winged_burr: {like: hopper, stompable: false, becomes: burr}
  shell: {like: walker, habit: drifts, size: [0.7, 0.6], run: 21, kickable: true}
  plant: {habit: rises, size: [0.7, 1], walk: 3, passes_walls: true, hurts: true}
  cannonball: {habit: drifts, size: [0.7, 0.7], walk: 7.5, passes_walls: true, hurts: true, stompable: true}

  ambusher: {like: walker, habit: schemes, walk: 4, run: 9, grip: 0.3, air_grip: 0.2, jump: 17}
  thrower: {like: walker, habit: schemes, size: [0.7, 0.9], walk: 2.5, run: 5, grip: 0.3, jump: 17, throws: nut, reload: 1.2}
  nut: {habit: drifts, size: [0.4, 0.4], walk: 9, gravity: 30, fall: 22, hurts: true, life: 4}
  flyer: {habit: schemes, size: [0.8, 0.6], walk: 6, run: 11, grip: 0.08, hurts: true, stompable: true}
  hunter:
    {like: walker, habit: schemes, size: [0.7, 0.8], walk: 5.5, run: 9, grip: 0.25, air_grip: 0.15,
     gravity: 80, cut: 150, fall: 24, jump: 25.5, lift_ticks: 19}
  boss:
    {like: walker, habit: schemes, size: [1.75, 1.9], walk: 3.5, run: 12, grip: 0.15, air_grip: 0.1,
     gravity: 60, fall: 30, jump: 24, health: 6, guards: true, bars: true, throws: ember, reload: 0.25, mercy: 1.2, reach: 0.6}
  ember: {like: nut, size: [0.5, 0.5], walk: 11}

  seed: {habit: drifts, size: [0.35, 0.35], walk: 26, gravity: 90, fall: 20, jump: 12, life: 1.2}
  berry: {habit: drifts, size: [0.7, 0.7], walk: 3.3, gravity: 70, fall: 20}
  heart: {like: berry, walk: 4.5}
