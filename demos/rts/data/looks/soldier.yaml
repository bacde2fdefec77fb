# Every unit. A frame is one of the poses that view/toys.c knows: for the legs 0 stands and 1 to 4
# stride; for the weapon 0 is at ease, 1 raised, 2 striking and 3 recovering. The game sets `wielding`.
document: animation
interval: 0.13
clips:
  stand: 1
  march: {frames: 4, first_frame: 1, frame_seconds: 0.14}
  blow: {order: [2, 3], frame_seconds: 0.14, once: true}
  ready: {order: [1]}
  toil: {order: [1, 1, 2, 3], frame_seconds: 0.15}
channels:
  legs:
    - {clip: march, speed: {above: 0.3}, natural_speed: 3}
    - stand
  weapon:
    - {clip: blow, when: wielding == 'striking', finish: true}
    - {clip: ready, when: wielding == 'reloading'}
    - {clip: toil, when: wielding == 'working'}
