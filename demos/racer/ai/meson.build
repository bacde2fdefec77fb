subdir('craft')

# It calls game/model.c and asks the circuit, and nothing else of the game.
racer_ai_dep = declare_dependency(
  link_with: static_library(
    'racer-ai',
    'assembly.c',
    'drift.c',
    'handicap.c',
    'lanes.c',
    'lookout.c',
    'mirror.c',
    'pitting.c',
    'seat.c',
    'show.c',
    'stint.c',
    racer_craft_sources,
    dependencies: racer_game_dep,
  ),
  dependencies: racer_game_dep,
)
