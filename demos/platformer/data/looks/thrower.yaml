# The nut leaves on the cue `release`. Only on the first frame can it still think better of a throw.
document: animation
sheet: ../art/thrower.json
clips:
  throw:
    once: true
    durations: [0.15, 0.2, 0.1, 0.15]
    marks: {release: 2}
    windows: [{name: interrupt, until: 1}, {name: interrupt, from: 3}]
channels:
  body:
    linger: 0.04
    rows:
      - {clip: throw, gesture: throw, finish: true}
      - {clip: jump, when: rising}
      - {clip: fall, when: not grounded}
      - {clip: walk, speed: {above: 0.3}, natural_speed: 2.5}
      - idle
