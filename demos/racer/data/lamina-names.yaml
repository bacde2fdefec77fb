# The names that a game registers, for `lamina check`. The game writes this file.
document: names
tick_rate: 60
layers: [location, perception, strategy, tactics, behavior, motion, animation]
difficulties: [normal, easy, hard]
tags: [car]

constants:
  surfaces.kerb.grip: 0.93
  surfaces.kerb.resistance: 0.01
  surfaces.grass.grip: 0.55
  surfaces.grass.resistance: 0.14
  surfaces.oil.grip: 0.45
  surfaces.oil.resistance: 0
  surfaces.verge: 0.7
  tyres.slicks.dry: 1
  tyres.slicks.wet: 0.56
  tyres.slicks.worn: 0.65
  tyres.slicks.life: 8300
  tyres.wets.dry: 0.88
  tyres.wets.wet: 0.78
  tyres.wets.worn: 0.65
  tyres.wets.life: 4000
  tyres.slide_wear: 3
  tyres.wet_wear: 0.25
  slipstream.length: 60
  slipstream.shelter: 0.55
  pit.speed: 27
  pit.seconds: 2
  pit.box_length: 8
  pit.box_width: 5
  pit.box_speed: 4
  collisions.cars.bounce: 0.2
  collisions.cars.friction: 0.1
  collisions.barriers.bounce: 0.15
  collisions.barriers.friction: 0.2
  weather.soak: 40
  weather.dry: 100
  cuts.allowance: 10
  cuts.penalty: 0.1
  race.light: 0.6
  race.blue_flag: 1.5
  race.patience: 45
  race.abandon: 600

facts:
  car: car
  grip: float
  wear: float
  on_wets: bool
  wetness: float
  forecast: float
  shelter: float
  slip: float
  place: float
  laps_left: float
  distance: float
  along: float
  blue_flag: bool
  in_pits: bool
  trial: bool
  racing: bool
  finished: bool
  human: bool
  pit: pit_status
  mate: mate_status
  hands: hands_status

signals:
  lane: road_lane

roads:
  - circuit
  - pits

actions:
  lane:
    form: lane
    channels: [move]
  pit:
    channels: [move]
    traits: [effort]

computations:
  lookout:
    type: lookout_status
  stint:
    form: stint
    type: stint_status
  drift:
    type: float

documents:
  tuning: {form: the_tuning}
  field: {form: the_field}
  circuit: {form: circuit}

types:
  pit_status:
    fields:
      near: bool
      along: float
      across: float
      to_entry: float
      held: bool
      served: bool
      idle: bool
  mate_status:
    fields:
      racing: bool
      in_pits: bool
      gap: float
  hands_status:
    fields:
      steer: float
      throttle: float
      reverse: bool
      braking_assist: bool
      steering_assist: bool
      advised_steer: float
      advised_throttle: float
  lookout_status:
    fields:
      known: bool
      track: float
      lane: float
      queue: float
      queue_speed: float
      entry_blocked: bool
      box_taken: bool
      box_blocked: bool
      detour: bool
      detour_across: float
  stint_status:
    fields:
      slicks: float
      wets: float
      duty: float
      marked: bool
      marked_wear: float
      marked_distance: float
      marked_on_wets: bool

forms:
  lane:
    title: lane
    settings:
      course: {kind: choice, choices: [line, kept, edge]}
      effort: {kind: text}
      speed: {kind: text}
      heedless: {kind: bool}
  stint:
    title: stint
    settings:
      duty: {kind: number, required: true}
      wet_wear: {kind: number, required: true}
  a_surface:
    title: "a surface"
    settings:
      grip: {kind: number, least: 0.1, most: 1, required: true}
      resistance: {kind: number, most: 2, required: true}
  surfaces:
    title: surfaces
    settings:
      kerb: {kind: struct, form: a_surface, required: true}
      grass: {kind: struct, form: a_surface, required: true}
      oil: {kind: struct, form: a_surface, required: true}
      verge: {kind: number, least: 0.01, most: 3, required: true}
  a_compound:
    title: "a compound"
    settings:
      dry: {kind: number, least: 0.2, most: 1, required: true}
      wet: {kind: number, least: 0.2, most: 1, required: true}
      worn: {kind: number, least: 0.2, most: 1, required: true}
      life: {kind: number, least: 100, most: 1e+07, required: true}
  tyres:
    title: tyres
    settings:
      slicks: {kind: struct, form: a_compound, required: true}
      wets: {kind: struct, form: a_compound, required: true}
      slide_wear: {kind: number, most: 20, required: true}
      wet_wear: {kind: number, most: 1, required: true}
  slipstream:
    title: slipstream
    settings:
      length: {kind: number, least: 1, most: 200, required: true}
      shelter: {kind: number, most: 0.9, required: true}
  pit:
    title: pit
    settings:
      speed: {kind: number, least: 5, most: 50, required: true}
      seconds: {kind: number, least: 0.1, most: 60, required: true}
      box_length: {kind: number, least: 2, most: 20, required: true}
      box_width: {kind: number, least: 2, most: 10, required: true}
      box_speed: {kind: number, least: 0.5, most: 10, required: true}
  an_impact:
    title: "an impact"
    settings:
      bounce: {kind: number, most: 0.9, required: true}
      friction: {kind: number, most: 1, required: true}
  collisions:
    title: collisions
    settings:
      cars: {kind: struct, form: an_impact, required: true}
      barriers: {kind: struct, form: an_impact, required: true}
  weather:
    title: weather
    settings:
      soak: {kind: number, least: 1, most: 3600, required: true}
      dry: {kind: number, least: 1, most: 3600, required: true}
  cuts:
    title: cuts
    settings:
      allowance: {kind: number, most: 100, required: true}
      penalty: {kind: number, most: 1, required: true}
  race:
    title: race
    settings:
      light: {kind: number, least: 0.1, most: 3, required: true}
      blue_flag: {kind: number, most: 10, required: true}
      patience: {kind: number, most: 3600, required: true}
      abandon: {kind: number, least: 10, most: 36000, required: true}
  the_tuning:
    title: "the tuning"
    settings:
      surfaces: {kind: struct, form: surfaces, required: true}
      tyres: {kind: struct, form: tyres, required: true}
      slipstream: {kind: struct, form: slipstream, required: true}
      pit: {kind: struct, form: pit, required: true}
      collisions: {kind: struct, form: collisions, required: true}
      weather: {kind: struct, form: weather, required: true}
      cuts: {kind: struct, form: cuts, required: true}
      race: {kind: struct, form: race, required: true}
  a_make:
    title: "a make"
    key: name
    settings:
      name: {kind: text, required: true}
      mass: {kind: number, least: 300, most: 3000, required: true}
      power: {kind: number, least: 20, most: 1500, required: true}
      drag_area: {kind: number, most: 5, required: true}
      grip: {kind: number, least: 4, most: 25, required: true}
      traction: {kind: number, least: 1, most: 20, required: true}
      top_speed: {kind: number, least: 25, most: 100, required: true}
      balance: {kind: number, least: -1, most: 1, required: true}
      appetite: {kind: number, most: 5, required: true}
      length: {kind: number, least: 3, most: 5.5, required: true}
      width: {kind: number, least: 1.5, most: 2.2, required: true}
  a_driver:
    title: "a driver"
    settings:
      name: {kind: text, required: true}
      mind: {kind: text, required: true}
      number: {kind: count, least: 1, most: 99, required: true}
      make: {kind: text}
  a_team:
    title: "a team"
    settings:
      name: {kind: text, required: true}
      make: {kind: text, required: true}
      colour: {kind: text, required: true}
      drivers: {kind: struct, form: a_driver, list: true, required: true}
  the_field:
    title: "the field"
    settings:
      makes: {kind: struct, form: a_make, list: true, required: true}
      teams: {kind: struct, form: a_team, list: true, required: true}
  slick:
    title: slick
    settings:
      along: {kind: number, required: true}
      across: {kind: number, least: -3.4028234e38}
      length: {kind: number, least: 1, most: 100}
      width: {kind: number, least: 1, most: 30}
  circuit:
    title: circuit
    settings:
      name: {kind: text}
      track: {kind: file, required: true}
      shape: {kind: choice, choices: [auto, rounded, exact]}
      laps: {kind: count, least: 1, most: 200}
      rain: {kind: number, most: 1}
      oil: {kind: struct, form: slick, list: true}
