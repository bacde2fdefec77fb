# The rules need no SDL, so tests can play them anywhere.
rts_game_needs = [lamina_dep, lamina_data_dep, chipmunk_dep]
rts_game_dep = declare_dependency(
  link_with: static_library(
    'rts-game',
    '../documents.c',
    'kinds.c',
    'model.c',
    'level.c',
    'level_grid.c',
    'level_tiled.c',
    'tables.c',
    'tuning.c',
    dependencies: rts_game_needs,
  ),
  include_directories: include_directories('../..'),
  dependencies: rts_game_needs,
)
