# All that walk and jump. Each mind names its own sheet.
document: animation
channels:
  body:
    linger: 0
    rows:
      - {clip: jump, when: rising}
      - {clip: fall, when: not grounded}
      - {clip: walk, speed: {above: 0.3}, natural_speed: 4.5}
      - idle
