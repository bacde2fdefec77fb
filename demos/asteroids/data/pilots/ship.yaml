# What every pilot has: the ship, a seat for the human, and the flames. A pilot extends this file
# and adds its senses and its decisions.
#
# The game keeps these facts up to date:
#   shielded   seconds for which nothing can hurt the ship
#   can_jump   hyperspace is ready; the act `jump` uses it, and any other act fires the gun
#   reload     seconds until the gun is loaded
#   gun        .speed, .life, .period and .most_shots, with any power-up
#   alarm      seconds before a near miss at which to evade; shorter while a human flies
#
# Percepts can look for these tags: rock, saucer, bolt (a saucer's shot), shot (the ship's own),
# prize, planet and ship. Each number of tuning.yaml is a constant, such as $gun.speed.
name: ship
tags: ship

# With the shield assist on, entries above this priority override the human. Without it the human's
# priority is 40 higher.
sources:
  human: {signals: [steer, throttle, buttons], priority: 50}

motion:
  model: thruster
  top_speed: $ship.speed
  turn_rate: $ship.turn
  thrust: $ship.thrust
  reverse: $ship.thrust
  drag: $ship.drag
  response: 0   # one tick, for the sharpest aim

animation:
  clips:
    burn: {frames: 4, frame_seconds: 0.04}
    retro: {frames: 4, frame_seconds: 0.04}
    left: {frames: 1}
    right: {frames: 1}
    recoil: {frames: 4, frame_seconds: 0.025, once: yes}
  channels:
    engine:
      linger: 0.05
      rows:
        - {clip: burn, throttle: {above: 0.15}}
        - {clip: retro, throttle: {below: -0.15}}
    jets:
      linger: 0.05
      rows:
        - {clip: right, steer: {above: 0.3}}
        - {clip: left, steer: {below: -0.3}}
    gun:
      turn_rate: 540
      linger: 0
      rows:
        - {clip: recoil, when: reload > 0.02}
