# Pip, and the ghost. No row asks who has the buttons, so he looks the same under a human as under a bot.
document: animation
sheet: ../art/hero.json
clips:
  walk: {marks: &steps [{name: footfall, share: 0}, {name: footfall, share: 0.5}]}
  run: {marks: *steps}
  skid: {marks: [{name: scrape, frame: 0}, {name: scrape, frame: 1}]}
  jump: {once: true}
  land: {once: true, marks: {contact: 1}}
  land_running: {tag: land, once: true, durations: [0.05, 0.035, 0.015], marks: {contact: 1}}
  land_hard: {once: true, marks: {contact: 2, thud: 2}}
  hurt: {once: true}
  die: {once: true}
  throw: {once: true, durations: [0.015, 0.07, 0.06], marks: {release: 1}}
channels:
  body:
    linger: 0.04
    transitions:
      - {from: [walk, run], to: [walk, run], in_step: true}
      - {from: [walk, skid], to: idle, fade: 0.07}
    rows:
      - {clip: die, when: dying}
      - {clip: hurt, when: just_hurt, finish: true}
      - {clip: jump, when: rising}
      - fit: touchdown
        stretch: 0.5
        clips:
          - {clip: land_hard, when: touchdown_speed > 24 and pace < 6}
          - {clip: land, when: pace < 6}
          - {clip: land_running, when: pace >= 6}
      - {clip: fall, when: not grounded}
      - {clip: cheer, when: cheering}
      - {clip: skid, direction: 180, speed: {above: 2}}
      - {clip: run, speed: {above: 12}, natural_speed: 18}
      - {clip: walk, speed: {above: 0.6}, natural_speed: 7.5}
      - {clip: idle, fidgets: [fidget_a, fidget_b, fidget_c], fidget_after: 2.5, avoid: 1}
  arm:
    - {clip: throw, when: just_threw, finish: true}
