# All that walk and jump. Each mind names its own sheet.
document: animation
clips:
  flail: {tag: walk, frame_seconds: 0.05}
channels:
  body:
    linger: 0
    rows:
      - {clip: jump, when: rising}
      - {clip: flail, when: not grounded, skill: {below: 0.5}}
      - {clip: fall, when: not grounded}
      - {clip: walk, speed: {above: 0.3}, natural_speed: 4.5}
      - idle
