subdir('circuit')

# The rules need no SDL, so tests can play them anywhere.
racer_game_needs = [lamina_dep, lamina_data_dep, chipmunk_dep]
racer_game_dep = declare_dependency(
  link_with: static_library(
    'racer-game',
    racer_circuit_sources,
    '../documents.c',
    'driving.c',
    'field.c',
    'game.c',
    'grid.c',
    'model.c',
    'pits.c',
    'physics.c',
    'save.c',
    'tally.c',
    'timing.c',
    'tuning.c',
    'walls.c',
    'weather.c',
    dependencies: racer_game_needs,
  ),
  include_directories: include_directories('../..'),
  dependencies: racer_game_needs,
)
