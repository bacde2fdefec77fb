document: animation
sheet: ../art/shell.json
channels:
  body:
    - {clip: spin, speed: {above: 1}, when: grounded, natural_speed: 21}
    - {clip: spin, direction: {toward: 0, within: 80}}   # off a ledge, but not straight down
    - idle
