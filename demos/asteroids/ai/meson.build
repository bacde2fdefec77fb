# It calls game/model.c, and nothing else of the game.
asteroids_ai_dep = declare_dependency(
  link_with: static_library(
    'asteroids-ai',
    'assembly.c',
    'cover.c',
    'foresight.c',
    'gunner.c',
    'mirror.c',
    'pilot.c',
    'radar.c',
    'seat.c',
    'show.c',
    dependencies: [asteroids_game_dep, lamina_lua_dep],
  ),
  dependencies: [asteroids_game_dep, lamina_lua_dep],
)
