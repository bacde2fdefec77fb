document: animation
sheet: ../art/ambusher.json
clips:
  settle: {tag: spring, frame_seconds: 0.09}
channels:
  body:
    linger: 0.04
    transitions:
      - {from: [walk, idle], to: hide, clip: settle, fade: 0.1}
    rows:
      - {clip: spring, gesture: spring}
      - {clip: jump, when: rising}
      - {clip: fall, when: not grounded}
      - {clip: hide, gesture: hide}
      - {clip: walk, speed: {above: 0.3}, natural_speed: 4}
      - idle
