# The rules need no SDL, so tests can play them anywhere.
platformer_game_needs = [lamina_dep, lamina_data_dep, chipmunk_dep]
platformer_game_dep = declare_dependency(
  link_with: static_library(
    'platformer-game',
    '../documents.c',
    'breeds.c',
    'camera.c',
    'model.c',
    'tuning.c',
    'level.c',
    'level_text.c',
    dependencies: platformer_game_needs,
  ),
  include_directories: include_directories('../..'),
  dependencies: platformer_game_needs,
)
