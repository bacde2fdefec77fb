# Its slam is fitted to its landing. While the window `hurt` is open the blow reaches along the
# ground, and until `interrupt` opens it is neither dazed nor open to a stomp.
document: animation
sheet: ../art/boss.json
clips:
  walk: {marks: [{name: stamp, share: 0}, {name: stamp, share: 0.5}]}
  charge: {marks: {stamp: 0}}
  jump: {once: true}
  crouch: {tag: slam, once: true, durations: [0.08, 0.4, 0.06, 0.06]}
  slam:
    once: true
    durations: [0.15, 0.1, 0.08, 0.15]
    marks: {impact: 1}
    windows: {hurt: {from: 1, until: 3}, interrupt: 3}
  throw:
    once: true
    durations: [0.15, 0.2, 0.11, 0.15]
    marks: {release: 2}
    windows: {interrupt: 3}
channels:
  body:
    linger: 0.04
    transitions:
      - {from: [dazed, hurt], to: [idle, walk], fade: 0.15}
      - {from: [charge, slam], to: dazed, fade: 0.12}
    rows:
      - {clip: hurt, gesture: hurt, urgent: true}
      - {clip: jump, when: rising}
      - {clip: slam, fit: touchdown, contact: impact, when: not grounded and touchdown_speed > 15}
      - {clip: fall, when: not grounded}
      - {clip: dazed, gesture: dazed}
      - {clip: roar, gesture: roar}
      - {clip: crouch, gesture: slam}
      - {clip: throw, gesture: throw, finish: true}
      - {clip: charge, gesture: charge}
      - {clip: walk, speed: {above: 0.5}, natural_speed: 3.5}
      - idle
