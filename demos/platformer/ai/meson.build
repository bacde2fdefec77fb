# It calls game/model.c, and nothing else of the game.
platformer_ai_dep = declare_dependency(
  link_with: static_library(
    'platformer-ai',
    'assembly.c',
    'mirror.c',
    'seat.c',
    dependencies: platformer_game_dep,
  ),
  dependencies: platformer_game_dep,
)
