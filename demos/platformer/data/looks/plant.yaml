document: animation
sheet: ../art/plant.json
time_scale: 1 + glee   # it gloats when Pip is hurt
channels:
  body:
    - {clip: bite, when: gap < 4, behavior: rise}
    - {clip: bite, behavior: rise, chance: 0.5}
    - idle
