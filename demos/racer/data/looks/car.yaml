# How a car looks. The rows read the drive that won, so they serve a human as they do the driver.
document: animation
interval: 0.03
clips:
  roll: {frames: 4, frame_seconds: 0.1}
  rest: 1
  brake: 1
  reverse: 1
  blink: {frames: 2, frame_seconds: 0.25}
  skid: 1
  power: 1
  flame: {frames: 3, frame_seconds: 0.05, once: true}
channels:
  tyres:
    - {clip: roll, speed: {above: 0.3}, natural_speed: 8}
    - rest
  lights:
    - {clip: brake, throttle: {below: -0.05}}
    - {clip: reverse, buttons: 1}
  rain_light:
    - {clip: blink, when: wetness > 0.25 or in_pits}
  smoke:
    - {clip: skid, when: slip > 1.05, speed: {above: 3}}
    - {clip: skid, buttons: 2, speed: {above: 3}}
  exhaust:
    transitions:
      - {from: power, to: rest, clip: flame}
    rows:
      - {clip: power, throttle: {above: 0.1}, speed: {above: 30}}
      - rest
