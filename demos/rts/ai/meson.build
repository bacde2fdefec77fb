# It calls the functions of game/model.h, and nothing else of the game.
rts_ai_dep = declare_dependency(
  link_with: static_library(
    'rts-ai',
    'assembly.c',
    'dispatch.c',
    'sparring/army.c',
    'sparring/ground.c',
    'sparring/sparring.c',
    'sparring/town.c',
    'staff/army/army.c',
    'staff/army/forecast.c',
    'staff/charts.c',
    'staff/desk.c',
    'staff/dispatches.c',
    'staff/dossier.c',
    'staff/ledger.c',
    'staff/staff.c',
    dependencies: rts_game_dep,
  ),
  dependencies: rts_game_dep,
)
