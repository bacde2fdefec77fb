# The names that a game registers, for `lamina check`. The game writes this file.
document: names
tick_rate: 60
layers: [location, perception, strategy, tactics, suspicion, behavior, motion, animation]
tags: [thief]

facts:
  prize: vec2
  stride: float
  lighting: bool
  crackers: float
  route: itinerary

gauges:
  - land.open
  - land.region
  - land.island
  - land.cover
  - land.clearance
  - land.exposure
  - land.walk

places:
  - land.chokes
  - land.regions

navigations:
  - ground

own_layers:
  suspicion:
    facts: {suspicion: float, clue: vec2, clue_is_fresh: bool}
    traits: [wariness, calm]
