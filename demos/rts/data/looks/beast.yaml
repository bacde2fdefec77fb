# Wildlife. The frames are as in soldier.yaml, but that the weapon is the head, which 2 lowers.
document: animation
interval: 0.2
clips:
  stand: 1
  trot: {frames: 4, first_frame: 1, frame_seconds: 0.2}
  graze: {order: [0, 2, 0, 2], durations: [0.8, 2.6, 1.4, 3.4]}
channels:
  legs:
    - {clip: trot, speed: {above: 0.2}, natural_speed: 2}
    - stand
  weapon:
    - {clip: stand, speed: {above: 0.2}}
    - graze
