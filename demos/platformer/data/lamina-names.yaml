# The names that a game registers, for `lamina check`. The game writes this file.
document: names
tick_rate: 60
layers: [location, perception, strategy, tactics, behavior, motion, animation]
tags: [companion, foe, foe_shot, ghost, hero, on_screen, prize, shot]

constants:
  ghost: 1
  companion: 1
  lives: 5
  coins_for_life: 100
  shots: 2
  dying: 1.2
  cheering: 2
  foe.wake: 2
  foe.sleep: 16
  foe.posting: 24
  foe.lob: 0.7
  foe.sidestep: 4
  foe.spread: 2.5
  foe.feint: 0.25
  cannon.period: 3.3
  cannon.shy: 2
  help.failures: 3
  help.place: 10
  help.ghost_stays: 12
  help.rejoin: 1.5
  help.ghost_rests: 1
  help.reach: 3
  props.gravity: 50
  props.hero_mass: 1.5
  props.crate_mass: 1
  props.plank_mass: 0.2
  props.friction: 0.7
  props.push: 4
  props.tilt: 20
  props.sag: 0.03
  props.debris_life: 1.5

facts:
  health: float
  reload: float
  mercy: float
  facing: float
  wall: float
  grounded: bool
  at_edge: bool
  home: vec2
  human: bool
  rising: bool
  touchdown: float
  touchdown_speed: float
  pace: float
  laden: bool
  just_threw: bool
  just_hurt: bool
  dying: bool
  cheering: bool

group_facts:
  hero: percept
  landing: percept
  members.count: uint32
  members.ready: uint32
  members.bodies: uint32
  members.center: vec2
  members.spread: float
  order: percept
  order.name: name
  order.role: name
  order.urgency: float
  order.number: uint32
  order.listening: bool
  role: name
  spent: float
  stance: name
  reaction: float
  skill: float

topics:
  own: name
  ally: name
  pip: name
  bark: lam_bark

trails:
  - hero_trail
  - foe_trail

jump_graphs:
  - hero
  - companion
  - ambusher
  - thrower
  - hunter
  - boss

actions:
  walk:
    form: walk
    channels: [move]
  station:
    form: station
    channels: [move]
  rounds:
    form: rounds
    channels: [move]
  jump:
    form: jump
    channels: []
  throw:
    form: throw
    channels: [act]
  advance:
    form: advance
    channels: [move]
  collect:
    form: collect
    channels: [move]

tasks:
  deploy:
    form: deploy

models:
  pad:
    controls: [buttons]
  player:
    form: a_player
    controls: [buttons]
    foresees: true
    facts: {outlook: lam_outlook, way: bot_way}

computations:
  heel:
    form: heel
    type: percept
  body:
    type: own_body
  room:
    form: value
    type: float
    open: true
  landing:
    form: value
    type: percept
    open: true
  screen:
    form: the_screen
    type: bot_scene
  landmark:
    form: a_landmark
    type: percept

documents:
  tuning: {form: the_tuning}
  breeds: {form: the_breeds}

types:
  lam_bark:
    fields:
      situation: name
      line: name
      tick: uint32
      seconds: float
      text: {type: uint8, count: 160}
  lam_outlook:
    fields:
      arrives: bool
      safe: bool
      blocked: bool
      trapped: bool
  bot_way:
    fields:
      open: bool
      in_reach: bool
      stalled: float
      leisure: float
  own_body:
    fields:
      position: vec2
      velocity: vec2
      pace: float
      rank: uint32
      route: uint32
      on_screen: bool
  model_body:
    fields:
      position: vec2
      velocity: vec2
      facing: uint8
      wall: uint8
      grounded: bool
      jump_held: bool
      lift: uint8
      grace: uint8
      buffer: uint8
      ledge: uint8
  bot_sighting:
    fields:
      body: model_body
      kind: uint32
      breed: uint32
      health: uint32
      mercy: uint32
      reload: uint32
      guarded: bool
      striking: bool
  bot_glance:
    fields:
      things: {type: bot_sighting, count: 48}
      count: uint32
      age: uint32
  bot_scene:
    fields:
      known: bool
      barred: bool
      lead: float
      self: bot_sighting
      taken_in: bot_glance
      pending: bot_glance

forms:
  walk:
    title: "'walk'"
    settings:
      way: {kind: text}
      run: {kind: bool}
      walls: {kind: choice, choices: [usual, turn, stop, jump]}
      edges: {kind: choice, choices: [usual, turn, stop, jump]}
  station:
    title: "'station'"
    settings:
      x: {kind: text}
      y: {kind: text}
      within: {kind: number}
      fixed: {kind: bool}
      run: {kind: bool}
      walls: {kind: choice, choices: [usual, turn, stop, jump]}
      edges: {kind: choice, choices: [usual, turn, stop, jump]}
  rounds:
    title: "'rounds'"
    settings:
      within: {kind: number}
      pause: {kind: number}
      run: {kind: bool}
      walls: {kind: choice, choices: [usual, turn, stop, jump]}
      edges: {kind: choice, choices: [usual, turn, stop, jump]}
  jump:
    title: "'jump'"
    settings:
      again: {kind: bool}
  throw:
    title: "'throw'"
    settings:
      x: {kind: text}
      y: {kind: text}
  advance:
    title: advance
    settings:
      pace: {kind: number, least: 1.1754944e-38, most: 1}
  collect:
    title: collect
    settings:
      want: {kind: text, required: true}
      avoid: {kind: text}
      behind: {kind: number, has_default: true}
      doubt: {kind: number}
      patience: {kind: number, least: 1.1754944e-38}
  deploy:
    title: "'deploy'"
    settings:
      at: {kind: choice, choices: [landings, floors]}
      trail: {kind: text, required: true}
      reach: {kind: number, most: 1000, required: true}
      ahead: {kind: number, most: 1000, required: true}
      past: {kind: number, most: 16}
      spacing: {kind: number, most: 1000}
      elbow_room: {kind: count, least: 1, most: 16, required: true}
      headroom: {kind: count, least: 1, most: 16, required: true}
  a_player:
    title: "a player"
    settings:
      caution: {kind: number, most: 4, has_default: true}
      detour: {kind: number, least: 1.1754944e-38, most: 4}
      slips: {kind: number, most: 60}
      slip: {kind: number, least: 1.1754944e-38, most: 1}
  heel:
    title: "'heel'"
    settings:
      of: {kind: text, required: true}
      graph: {kind: text, required: true}
      behind: {kind: number, most: 8}
      clear: {kind: number, most: 8}
  value:
    title: value
    settings:
      of: {kind: text, required: true}
  the_screen:
    title: "the screen"
    settings:
      range: {kind: number, least: 1.1754944e-38}
      lag: {kind: number, most: 1}
  a_landmark:
    title: "a landmark"
    settings:
      of: {kind: choice, choices: [finish, boss], required: true}
  foe:
    title: foe
    settings:
      wake: {kind: number, least: 1, most: 8, required: true}
      sleep: {kind: number, least: 10, most: 100, required: true}
      posting: {kind: number, most: 1000, required: true}
      lob: {kind: number, least: 0.1, most: 2, required: true}
      sidestep: {kind: number, most: 32, required: true}
      spread: {kind: number, most: 16, required: true}
      feint: {kind: number, most: 2, required: true}
  cannon:
    title: cannon
    settings:
      period: {kind: number, least: 0.5, most: 60, required: true}
      shy: {kind: number, most: 16, required: true}
  help:
    title: help
    settings:
      failures: {kind: count, least: 1, most: 16, required: true}
      place: {kind: number, least: 1, most: 32, required: true}
      ghost_stays: {kind: number, least: 1, most: 120, required: true}
      rejoin: {kind: number, least: 0.1, most: 60, required: true}
      ghost_rests: {kind: number, least: 0.1, most: 60, required: true}
      reach: {kind: number, least: 0.5, most: 16, required: true}
  props:
    title: props
    settings:
      gravity: {kind: number, least: 10, most: 100, required: true}
      hero_mass: {kind: number, least: 0.1, most: 3, required: true}
      crate_mass: {kind: number, least: 0.2, most: 3, required: true}
      plank_mass: {kind: number, least: 0.1, most: 3, required: true}
      friction: {kind: number, most: 2, required: true}
      push: {kind: number, least: 0.5, most: 10, required: true}
      tilt: {kind: angle, least: 1, most: 35, required: true}
      sag: {kind: number, least: 0.02, most: 0.08, required: true}
      debris_life: {kind: number, least: 0.1, most: 10, required: true}
  the_tuning:
    title: "the tuning"
    settings:
      enemies: {kind: choice, choices: [plain, cunning]}
      ghost: {kind: bool}
      companion: {kind: bool}
      lives: {kind: count, least: 1, most: 99, required: true}
      coins_for_life: {kind: count, most: 10000, required: true}
      shots: {kind: count, least: 1, most: 16, required: true}
      dying: {kind: number, least: 0.1, most: 10, required: true}
      cheering: {kind: number, least: 0.1, most: 10, required: true}
      foe: {kind: struct, form: foe, required: true}
      cannon: {kind: struct, form: cannon, required: true}
      help: {kind: struct, form: help, required: true}
      props: {kind: struct, form: props, required: true}
  a_breed:
    title: "a breed"
    key: name
    open: true
    settings:
      name: {kind: text, required: true}
      like: {kind: text}
      habit: {kind: choice, choices: [walks, minds_ledges, hops, rises, drifts, schemes]}
      size: {kind: point}
      walk: {kind: number, most: 50}
      run: {kind: number, most: 50}
      grip: {kind: number, least: 0.01, most: 1}
      air_grip: {kind: number, least: 0.01, most: 1}
      gravity: {kind: number, most: 300}
      cut: {kind: number, most: 3000}
      fall: {kind: number, least: 1, most: 50}
      jump: {kind: number, most: 50}
      lift_ticks: {kind: count, most: 120}
      grace_ticks: {kind: count, most: 30}
      buffer_ticks: {kind: count, most: 30}
      passes_walls: {kind: bool}
      hurts: {kind: bool}
      stompable: {kind: bool}
      kickable: {kind: bool}
      guards: {kind: bool}
      bars: {kind: bool}
      health: {kind: count, least: 1, most: 99}
      becomes: {kind: text}
      throws: {kind: text}
      reload: {kind: number, least: 0.05, most: 60}
      mercy: {kind: number, most: 60}
      life: {kind: number, most: 600}
      reach: {kind: number, most: 8}
  the_breeds:
    title: "the breeds"
    settings:
      breeds: {kind: struct, form: a_breed, list: true, required: true}
