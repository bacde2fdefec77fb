# It calls game/model.c, and nothing else of the game.
platformer_ai_dep = declare_dependency(
  link_with: static_library(
    'platformer-ai',
    'assembly.c',
    'barks.c',
    'foe_moves.c',
    'foe_pad.c',
    'foe_senses.c',
    'foes.c',
    'legs.c',
    'mirror.c',
    'places.c',
    'places_objects.c',
    'seat.c',
    dependencies: platformer_game_dep,
  ),
  dependencies: platformer_game_dep,
)
