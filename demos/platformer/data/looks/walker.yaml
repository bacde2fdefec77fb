# All that only walk. Each mind names its own sheet.
document: animation
channels:
  body:
    - {clip: walk, when: not grounded, rate: 2}   # it pedals as it drops
    - {clip: walk, speed: {above: 0.3}, natural_speed: 3.3}
    - idle
