# The rules need no SDL, so tests can play them anywhere.
platformer_game_needs = [lamina_dep, lamina_data_dep, chipmunk_dep]
platformer_game_dep = declare_dependency(
  link_with: static_library(
    'platformer-game',
    '../documents.c',
    'blocks.c',
    'breeds.c',
    'camera.c',
    'combat.c',
    'course.c',
    'foes.c',
    'friends.c',
    'game.c',
    'level.c',
    'level_text.c',
    'model.c',
    'moves.c',
    'physics.c',
    'props.c',
    'save.c',
    'sight.c',
    'things.c',
    'tuning.c',
    dependencies: platformer_game_needs,
  ),
  include_directories: include_directories('../..'),
  dependencies: platformer_game_needs,
)
