# The names that a game registers, for `lamina check`. The game writes this file.
document: names
tick_rate: 60
layers: [location, perception, strategy, tactics, behavior, motion, animation]
difficulties: [normal, easy, hard]
tags: [bolt, planet, prize, rock, saucer, ship, shot]

constants:
  assist: 0
  lives: 3
  extra_life: 10000
  respawn: 1.5
  invulnerable: 3
  hyperspace: 3
  wave_pause: 2.5
  rock_points: 10
  ship.radius: 15
  ship.thrust: 480
  ship.drag: 80
  ship.speed: 300
  ship.turn: 230
  gun.rate: 7.5
  gun.speed: 800
  gun.life: 0.8
  gun.shots: 8
  power.soonest: 4
  power.latest: 10
  power.stay: 9
  power.lasts: 8
  power.radius: 14
  power.speed: 30
  power.points: 100
  power.rapid: 2
  power.spread: 9
  power.pierce: 4
  saucer.soonest: 7
  saucer.latest: 13
  saucer.stay: 30
  saucer.shot_speed: 270
  saucer.shot_life: 1.8
  dancer.radius: 22
  dancer.speed: 130
  dancer.acceleration: 420
  dancer.reload: 1.5
  dancer.hits: 2
  dancer.points: 300
  hunter.radius: 17
  hunter.speed: 140
  hunter.acceleration: 260
  hunter.reload: 1.3
  hunter.hits: 3
  hunter.points: 600
  lurker.radius: 16
  lurker.speed: 190
  lurker.acceleration: 600
  lurker.reload: 1.1
  lurker.hits: 2
  lurker.points: 1000
  planet.radius: 68

facts:
  life: float
  hits_left: float
  reload: float
  gun: gun_status
  shielded: float
  alarm: float
  can_jump: bool

maps:
  danger: {kind: danger, size: [1000, 800], cell_size: 40, horizon: 3}

actions:
  lua:
    form: lua
    channels: []
    open: true
  gunnery:
    channels: [aim, act]
    facts: {mark: percept}
  ambush:
    channels: [move]

tasks:
  lua:
    form: lua_2
    open: true

computations:
  lua:
    form: lua_3
    type: float
    open: true
  lua_target:
    form: lua_3
    type: percept
    open: true
  forecast:
    type: forecast
  threat:
    type: percept
  cover:
    type: percept
  vantage:
    type: percept
  radar:
    type: radar_view

documents:
  tuning: {form: the_tuning}
  waves: {form: the_list_of_waves}

types:
  gun_status:
    fields:
      speed: float
      life: float
      turn_rate: float
      period: float
      reload: float
      most_shots: uint32
  radar_view:
    fields:
      course: float
      ahead: float
      ahead_right: float
      right: float
      astern_right: float
      astern: float
      astern_left: float
      left: float
      ahead_left: float
      speed_ahead: float
      speed_right: float
      threat_ahead: float
      threat_right: float
      miss_ahead: float
      miss_right: float

forms:
  fact:
    title: fact
    main: value
    key: name
    open: true
    settings:
      name: {kind: text, required: true}
      value: {kind: number, least: -3.4028234e38, takes_truth: true}
      point: {kind: point}
  lua:
    title: "'lua'"
    settings:
      file: {kind: file}
      code: {kind: text}
      call: {kind: text}
      args: {kind: value}
      facts: {kind: struct, form: fact, list: true}
  a_scripts_task:
    title: "a script's task"
    main: do
    key: name
    open: true
    settings:
      name: {kind: text, required: true}
      do: {kind: struct, form: task}
  lua_2:
    title: lua
    main: file
    settings:
      file: {kind: file}
      code: {kind: text}
      call: {kind: text}
      args: {kind: value}
      tasks: {kind: struct, form: a_scripts_task, list: true}
      priority: {kind: int, least: -3.4028234e38}
  lua_3:
    title: "'lua'"
    settings:
      file: {kind: file}
      code: {kind: text}
      call: {kind: text}
      args: {kind: value}
  the_ship:
    title: "the ship"
    settings:
      radius: {kind: number, least: 4, most: 40, required: true}
      thrust: {kind: number, least: 1, most: 3000, required: true}
      drag: {kind: number, most: 1000, required: true}
      speed: {kind: number, least: 10, most: 900, required: true}
      turn: {kind: number, least: 10, most: 1080, required: true}
  the_gun:
    title: "the gun"
    settings:
      rate: {kind: number, least: 0.5, most: 30, required: true}
      speed: {kind: number, least: 100, most: 2000, required: true}
      life: {kind: number, least: 0.1, most: 3, required: true}
      shots: {kind: count, least: 1, most: 16, required: true}
  power:
    title: power
    settings:
      soonest: {kind: number, least: 1, most: 600, required: true}
      latest: {kind: number, least: 1, most: 600, required: true}
      stay: {kind: number, least: 1, most: 30, required: true}
      lasts: {kind: number, least: 1, most: 600, required: true}
      radius: {kind: number, least: 4, most: 40, required: true}
      speed: {kind: number, most: 200, required: true}
      points: {kind: count, most: 10000, required: true}
      rapid: {kind: number, least: 1, most: 3, required: true}
      spread: {kind: number, least: 1, most: 90, required: true}
      pierce: {kind: count, least: 2, most: 20, required: true}
  saucer:
    title: saucer
    settings:
      soonest: {kind: number, least: 0.1, most: 3600, required: true}
      latest: {kind: number, least: 0.1, most: 3600, required: true}
      stay: {kind: number, least: 1, most: 3600, required: true}
      shot_speed: {kind: number, least: 50, most: 1000, required: true}
      shot_life: {kind: number, least: 0.1, most: 3, required: true}
  a_saucer:
    title: "a saucer"
    settings:
      radius: {kind: number, least: 4, most: 40, required: true}
      speed: {kind: number, least: 10, most: 600, required: true}
      acceleration: {kind: number, least: 10, most: 3000, required: true}
      reload: {kind: number, least: 0.3, most: 60, required: true}
      hits: {kind: count, least: 1, most: 99, required: true}
      points: {kind: count, most: 100000, required: true}
  the_planet:
    title: "the planet"
    settings:
      radius: {kind: number, most: 120, required: true}
  the_tuning:
    title: "the tuning"
    settings:
      assist: {kind: bool}
      lives: {kind: count, least: 1, most: 99, required: true}
      extra_life: {kind: count, least: 100, most: 1e+06, required: true}
      respawn: {kind: number, least: 0.1, most: 10, required: true}
      invulnerable: {kind: number, most: 60, required: true}
      hyperspace: {kind: number, least: 0.1, most: 60, required: true}
      wave_pause: {kind: number, least: 0.1, most: 30, required: true}
      rock_points: {kind: count, most: 1000, required: true}
      ship: {kind: struct, form: the_ship, required: true}
      gun: {kind: struct, form: the_gun, required: true}
      power: {kind: struct, form: power, required: true}
      saucer: {kind: struct, form: saucer, required: true}
      dancer: {kind: struct, form: a_saucer, required: true}
      hunter: {kind: struct, form: a_saucer, required: true}
      lurker: {kind: struct, form: a_saucer, required: true}
      planet: {kind: struct, form: the_planet, required: true}
  a_wave:
    title: "a wave"
    settings:
      huge: {kind: count, most: 20}
      large: {kind: count, most: 60}
      medium: {kind: count, most: 180}
      small: {kind: count, most: 540}
      slowest: {kind: number, most: 400, required: true}
      fastest: {kind: number, most: 400, required: true}
      saucers: {kind: flags, choices: [dancer, hunter, lurker]}
  the_list_of_waves:
    title: "the list of waves"
    settings:
      waves: {kind: struct, form: a_wave, list: true, required: true}
