# It calls the functions of game/model.h, and nothing else of the game.
rts_ai_dep = declare_dependency(
  link_with: static_library(
    'rts-ai',
    'assembly.c',
    'dispatch.c',
    'staff/army/army.c',
    'staff/army/forecast.c',
    'staff/desk.c',
    'staff/dispatches.c',
    'staff/ledger.c',
    'staff/staff.c',
    dependencies: rts_game_dep,
  ),
  dependencies: rts_game_dep,
)
