# Wick.
document: animation
sheet: ../art/companion.json
clips:
  walk: {marks: {patter: 0}}
  fetch: {marks: {patter: 0}}
  cheer: {tag: fidget_a, frame_seconds: 0.08}
channels:
  body:
    linger: 0.04
    transitions:
      - {from: [walk, fetch], to: [walk, fetch], in_step: true}
    rows:
      - {clip: jump, when: rising}
      - {clip: fall, when: not grounded}
      - {clip: cheer, when: cheering}
      - {clip: fetch, when: laden, speed: {above: 0.6}, natural_speed: 12}
      - {clip: walk, speed: {above: 0.6}, natural_speed: 10}
      - {clip: idle, fidgets: fidget_a, fidget_after: 3}
