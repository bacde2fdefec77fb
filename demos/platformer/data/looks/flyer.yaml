document: animation
sheet: ../art/flyer.json
channels:
  body:
    transitions:
      - {from: [idle, walk], to: [idle, walk], in_step: true}
    rows:
      - {clip: walk, behavior: rear, rate: 2}   # a flurry gives the dive away
      - {clip: dive, gesture: dive}
      - {clip: walk, course: {toward: -90, within: 60}, speed: {above: 2}, rate: 1.4}   # climbing
      - {clip: walk, speed: {above: 2}}
      - idle
