# The names that a game registers, for `lamina check`. The game writes this file.
document: names
tick_rate: 15
layers: [location, perception, strategy, tactics, behavior, motion, animation]
difficulties: [easy, normal, hard]
tags: [beast, stranger]

facts:
  foe.approach: vec2
  foe.army: float
  foe.confidence: float
  foe.attacks: float
  foe.attack_in: float
  foe.attack_size: float
  foe.steadiness: float
  foe.matches: float
  wielding: name

group_facts:
  command_rate: float
  reaction: float
  attention: float
  insight: float
  aggression: float
  guile: float
  caution: float
  encroached: float
  site_clear: float
  own: own_report
  threat: threat_report
  town.muster: vec2
  town.site: vec2
  shortfall: float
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
  anger: float
  base.aggression: float
  fear: float
  base.caution: float
  pride: float
  effort.economy: float
  effort.defence: float
  effort.attack: float
  effort.research: float
  stance: name
  tactics: lam_tactics_summary
  behavior: channel_winners
  bark: lam_bark
  post: percept
  spearhead: percept
  intruder: percept
  prize: percept
  front: front_view
  boldness: float
  bold: bool
  recruits: float
  nerve: float
  bastion: percept
  flank: percept
  decoy: percept
  lair: percept
  pasture: percept
  lookout: percept
  roles.guard.count: float
  roles.guard.distance: float
  roles.sentry.count: float
  roles.sentry.distance: float
  roles.main.count: float
  roles.main.distance: float
  roles.wing.count: float
  roles.wing.distance: float
  roles.relief.count: float
  roles.relief.distance: float
  roles.raider.count: float
  roles.raider.distance: float
  roles.scout.count: float
  roles.scout.distance: float
  home: name
  campaign: name
  roles.hammer.count: float
  roles.hammer.distance: float
  roles.anvil.count: float
  roles.anvil.distance: float
  roles.lure.count: float
  roles.lure.distance: float
  relief: name
  raid: name
  watch: name
  skill: float
  arrived: bool
  stuck: bool
  handling: handling
  unreachable: bool
  walled_off: bool
  formation: lam_squad_summary
  formation.places: {type: squad_place, count: 64}
  speed: float
  agility: float
  health: float
  stalled: float
  foe: percept
  peril: percept
  mode: name
  march: member_report
  priority: float
  personal_space: float
  rank: float
  cry: percept
  press: percept
  stranger: percept
  herd: percept
  herd.all: {type: track, count: 4}

topics:
  stock: dispatch_stock
  own: dispatch_own
  other: dispatch_sighting
  event: game_event
  command: desk_request
  dossier_review: {}
  inferred: lam_event
  bark: lam_bark

signals:
  wants: town_wants
  deed: corps_deed
  work: corps_work

maps:
  danger: {kind: occupancy, size: [128, 128], cell_size: 2}
  towers: {kind: occupancy, size: [128, 128], cell_size: 2}
  losses: {kind: occupancy, size: [128, 128], cell_size: 2}
  hazard: {kind: occupancy, size: [128, 128], cell_size: 2}

fogs:
  - fog

gauges:
  - land.open
  - land.region
  - land.island
  - land.cover
  - land.clearance
  - land.exposure
  - land.walk
  - control.own
  - control.rival
  - control.lead
  - control.owner
  - control.held
  - control.contested
  - control.region
  - fog.visible
  - fog.explored
  - fog.age

places:
  - land.chokes
  - land.regions
  - control.front
  - control.own_regions
  - control.rival_regions

navigations:
  - ground

actions:
  go_as_told:
    channels: [move]
    needs_target: true
  stand_firm:
    channels: [move]
  keep_post:
    channels: [move]
  rescue:
    channels: [move]
    needs_target: true
  gather:
    channels: [move, act]
  build:
    channels: [move, act]
  shelter:
    channels: [move, act]
  take_cover:
    channels: [move, act]
  call_for_help:
    channels: []
    needs_target: true
  strike:
    channels: [move, act]
    optional: [move]
    needs_target: true
  assault:
    channels: [move, act]
    optional: [move]
  back_off:
    channels: [move]
    needs_target: true

tasks:
  wants:
    form: wants
    open: true
  buy:
    traits: [attention, reaction]
  gather:
    form: gather
    traits: [attention, reaction]
  mend:
    form: mend
    traits: [attention, reaction]
  rally:
    traits: [attention, reaction]
  rouse:
    form: rouse
    traits: [attention, reaction]
  scout:
    form: scout
    traits: [attention, reaction]
  concede:
    form: concede
    traits: [attention, reaction]
  allot:
    form: allot
  march:
    form: march
  assail:
    form: combat
  pounce:
    form: combat
  bombard:
    form: combat
  cover_retreat:
    form: combat
  scour:
  spar:
    form: spar
    open: true

computations:
  holdings:
    type: own_report
  threat:
    type: threat_report
  site:
    type: vec2
  muster:
    type: vec2
  intruder:
    type: percept
  post:
    form: post
    type: percept
    open: true
  spearhead:
    form: spearhead
    type: percept
  front:
    type: front_view
  prize:
    type: percept
  bastion:
    type: percept
  flank:
    type: percept
  decoy:
    type: percept
  lair:
    type: percept
  pasture:
    type: percept
  lookout:
    type: percept
  enemy:
    type: percept
  quarry:
    type: percept
  tower:
    type: percept
  force:
    type: force_view
  best_target:
    type: percept
  nearest_press:
    type: percept
  worst_peril:
    type: percept

documents:
  tuning: {form: the_tuning}
  kinds: {form: the_kinds}

types:
  own_report:
    fields:
      seconds: float
      ore: float
      timber: float
      ore_wanted: float
      timber_wanted: float
      workers: float
      places: float
      ore_places: float
      far_workers: float
      soldiers: float
      army: float
      bases: float
      barracks: float
      towers: float
      makers: float
      supply: float
      spare: float
      hurt: float
      has_barracks: bool
      can_grow: bool
      can_recover: bool
      helpless: bool
      engines: float
      open_bases: float
  threat_report:
    fields:
      worth: float
      odds: float
      nearing: float
      distance: float
      towers: float
      bases: float
      barracks: float
      engines: float
  lam_tactics_summary:
    fields:
      request: name
      requests: uint32
      course: vec2
  channel_winners:
    fields:
      move: name
      aim: name
      act: name
      animate: name
  lam_bark:
    fields:
      situation: name
      line: name
      tick: uint32
      seconds: float
      text: {type: uint8, count: 160}
  front_view:
    fields:
      invaded: bool
      van: float
      swift: float
      lead: float
      seconds: float
      strength: float
      reserve: float
      foe_strength: float
      odds: float
      chance: float
      threat: float
      home_odds: float
      room: float
      unseen: float
      harried: bool
      has_town: bool
      planned: bool
      trainers: float
  lam_squad_summary:
    fields:
      shape: name
      count: uint32
      away: uint32
      lost: uint32
      marching: bool
      formed: bool
      narrowed: bool
      middle: vec2
      facing: vec2
      tick: uint32
  squad_place:
    fields:
      agent: handle
      position: vec2
      velocity: vec2
      facing: vec2
      halted: bool
  member_report:
    fields:
      speed: float
      rank: float
      ready: bool
      placed: bool
      away: bool
  game_stock:
    fields:
      resources: {type: uint32, count: 2}
      upkeep: uint32
      supply: uint32
      techs: uint32
      researching: uint32
      commands: uint32
  dispatch_stock:
    fields:
      stock: game_stock
      in_command: bool
  game_thing:
    fields:
      id: uint32
      kind: uint32
      position: vec2
      velocity: vec2
      heading: float
      health: float
      built: float
      amount: uint32
      carries: uint32
      act: uint32
  game_order:
    fields:
      verb: uint32
      target: uint32
      position: vec2
      kind: uint32
      shape: uint32
      number: uint32
      cause: cause
  game_work:
    fields:
      verb: uint32
      kind: uint32
  dispatch_own:
    fields:
      thing: game_thing
      order: game_order
      order_count: uint32
      works: {type: game_work, count: 5}
      work_count: uint32
      progress: float
      shelter: uint32
  dispatch_sighting:
    fields:
      thing: game_thing
      view: uint32
  game_event:
    fields:
      kind: uint32
      thing: game_thing
      other: uint32
      position: vec2
      detail: uint32
      amount: float
      order: game_order
  game_selection:
    fields:
      bits: {type: uint64, count: 20}
  game_command:
    fields:
      order: game_order
      who: game_selection
      queued: bool
  desk_request:
    fields:
      command: game_command
      urgency: float
      patience: float
      key: uint32
  lam_event:
    fields:
      name: {type: name}
      subject: handle
      position: vec2
  town_need:
    fields:
      name: {type: name}
      what: uint32
      most: float
      at_once: float
      urgency: float
      at_gate: bool
      cause: cause
  town_wants:
    fields:
      account: name
      weight: float
      needs: {type: town_need, count: 12}
      need_count: uint32
  corps_deed:
    fields:
      act: uint32
      target: uint32
      claim: uint32
      stance: uint32
  corps_work:
    fields:
      making: name
  force_view:
    fields:
      count: float
      strength: float
      health: float
      engines: float
      gathered: float
      distance: float
      odds: float
      chance: float
      storm: float
      hurt: bool
      covered: bool
      heart: vec2

forms:
  need:
    title: need
    main: count
    key: name
    settings:
      name: {kind: text, required: true}
      get: {kind: text}
      when: {kind: text}
      count: {kind: text}
      at_once: {kind: text}
      urgency: {kind: text}
      at_gate: {kind: bool}
  wants:
    title: "'wants'"
    settings:
      account: {kind: text, required: true}
      needs: {kind: struct, form: need, list: true}
  gather:
    title: "'gather'"
    settings:
      timber: {kind: text}
  mend:
    title: "'mend'"
    settings:
      below: {kind: text}
      haste: {kind: text}
  rouse:
    title: "'rouse'"
    settings:
      margin: {kind: text}
      hopeless: {kind: text}
      safe: {kind: text}
  scout:
    title: "'scout'"
    settings:
      when: {kind: text}
      rest: {kind: text}
      sites: {kind: text}
  concede:
    title: "'concede'"
    settings:
      when: {kind: text, required: true}
      after: {kind: text}
  objective:
    title: objective
    settings:
      role: {kind: text, required: true}
      when: {kind: text}
      weight: {kind: text, required: true}
      need: {kind: text}
      reach: {kind: number, has_default: true}
      takes: {kind: choice, choices: [any, swift, nimble]}
      spare: {kind: bool}
  allot:
    title: allot
    main: objectives
    settings:
      objectives: {kind: struct, form: objective, list: true, required: true}
  march:
    title: march
    main: to
    settings:
      to: {kind: text, required: true}
      short: {kind: number, most: 256}
      shun: {kind: text}
      berth: {kind: number, most: 256}
      urgency: {kind: number, most: 1, has_default: true}
      shape: {kind: choice, choices: [loose, line, column, wedge]}
      hurry: {kind: bool}
      wary: {kind: bool}
      straight: {kind: bool}
      keep: {kind: bool}
  combat:
    title: combat
    main: target
    settings:
      target: {kind: text, required: true}
  want:
    title: want
    main: make
    settings:
      make: {kind: text, required: true}
      count: {kind: count, has_default: true}
      builders: {kind: count, most: 12, has_default: true}
      front: {kind: bool}
  spar:
    title: spar
    settings:
      wants: {kind: struct, form: want, list: true, required: true}
      gatherers: {kind: count, has_default: true}
      wave: {kind: count}
      timber: {kind: number, most: 1}
      daring: {kind: number, has_default: true}
  post:
    title: post
    settings:
      muster: {kind: text}
      approach: {kind: text}
      forward: {kind: text}
  spearhead:
    title: spearhead
    settings:
      role: {kind: text, required: true}
  start:
    title: start
    settings:
      workers: {kind: count, most: 50, required: true}
      ore: {kind: count, most: 1e+06, required: true}
      timber: {kind: count, most: 1e+06, required: true}
  commands:
    title: commands
    settings:
      per_minute: {kind: count, least: 30, most: 200, required: true}
      burst: {kind: count, least: 1, most: 25, required: true}
  building:
    title: building
    settings:
      foundation: {kind: number, least: 0.01, most: 1, required: true}
      helper: {kind: number, least: 0.01, most: 1, required: true}
      repair_speed: {kind: number, least: 0.01, most: 10, required: true}
      repair_cost: {kind: number, most: 10, required: true}
      pocket: {kind: count, least: 1, most: 1000, required: true}
  combat_2:
    title: combat
    settings:
      reveal: {kind: number, least: 0.1, most: 30, required: true}
      splash_edge: {kind: number, most: 1, required: true}
      friendly_fire: {kind: number, most: 1, required: true}
      knock: {kind: number, most: 10, required: true}
      drag: {kind: number, least: 1, most: 12, required: true}
      aim: {kind: number, most: 2, required: true}
  stall:
    title: stall
    settings:
      stride: {kind: number, least: 0.5, most: 8, required: true}
      memory: {kind: number, least: 5, most: 600, required: true}
      arrival: {kind: number, most: 4, required: true}
      rest: {kind: number, least: 1, most: 600, required: true}
  battle:
    title: battle
    settings:
      units: {kind: count, least: 1, most: 1200, required: true}
  the_tuning:
    title: "the tuning"
    settings:
      scenario: {kind: choice, choices: [skirmish, battle]}
      start: {kind: struct, form: start, required: true}
      commands: {kind: struct, form: commands, required: true}
      building: {kind: struct, form: building, required: true}
      combat: {kind: struct, form: combat_2, required: true}
      stall: {kind: struct, form: stall, required: true}
      battle: {kind: struct, form: battle, required: true}
  a_bonus:
    title: "a bonus"
    main: factor
    key: kind
    settings:
      kind: {kind: text, required: true}
      factor: {kind: number, least: 0.01, most: 100, required: true}
  a_weapon:
    title: "a weapon"
    settings:
      damage: {kind: number, least: 0.1, most: 10000, required: true}
      range: {kind: number, least: 0.1, most: 16, required: true}
      reload: {kind: number, least: 0.1, most: 60, required: true}
      shot_speed: {kind: number, most: 60}
      splash: {kind: number, most: 4}
      bonus: {kind: struct, form: a_bonus, list: true}
  a_kind:
    title: "a kind"
    key: name
    settings:
      name: {kind: text, required: true}
      class: {kind: choice, choices: [unit, building, deposit, beast], required: true}
      ore: {kind: count, most: 10000}
      timber: {kind: count, most: 10000}
      seconds: {kind: number, least: 0.1, most: 600}
      made_by: {kind: names}
      needs: {kind: names}
      health: {kind: number, least: 1, most: 100000}
      armour: {kind: number, most: 1000}
      sight: {kind: number, most: 15}
      radius: {kind: number, least: 0.1, most: 0.5}
      speed: {kind: number, least: 0.5, most: 7}
      size: {kind: int, least: 1, most: 6}
      upkeep: {kind: count, most: 100}
      supply: {kind: count, most: 1000}
      weapon: {kind: struct, form: a_weapon}
      load: {kind: count, most: 1000}
      gather_time: {kind: number, least: 0.1, most: 60}
      stores: {kind: bool}
      shelters: {kind: count, most: 100}
      vital: {kind: bool}
      gives: {kind: choice, choices: [ore, timber]}
      amount: {kind: count, least: 1, most: 1e+06}
      gatherers: {kind: count, least: 1, most: 100}
  a_technology:
    title: "a technology"
    key: name
    settings:
      name: {kind: text, required: true}
      ore: {kind: count, most: 10000}
      timber: {kind: count, most: 10000}
      seconds: {kind: number, least: 0.1, most: 600}
      made_by: {kind: names}
      needs: {kind: names}
      improves: {kind: names}
      damage: {kind: number, most: 4}
      armour: {kind: number, most: 100}
      range: {kind: number, most: 1}
      speed: {kind: number, most: 1}
      load: {kind: number, most: 4}
      health: {kind: number, most: 4}
  the_kinds:
    title: "the kinds"
    settings:
      supply_limit: {kind: count, least: 1, most: 1000, required: true}
      kinds: {kind: struct, form: a_kind, list: true, required: true}
      technologies: {kind: struct, form: a_technology, list: true}
