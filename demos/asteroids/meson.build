asteroids_game_dep = dependency('', required: false)
asteroids_ai_dep = dependency('', required: false)
if get_option('demos').disabled() or not chipmunk_dep.found()
  get_option('demos').require(false, error_message: 'asteroids needs the Chipmunk add-on')
  disabled += {'asteroids': get_option('demos').disabled() ? 'by option' : 'needs libchipmunk-dev'}
  subdir_done()
endif

# The rules need no SDL, so tests can play them anywhere.
asteroids_game_needs = [lamina_dep, chipmunk_dep]
asteroids_game_dep = declare_dependency(
  link_with: static_library(
    'asteroids-game',
    'data/tuning.c',
    'game/arrivals.c',
    'game/combat.c',
    'game/fleet.c',
    'game/game.c',
    'game/model.c',
    'game/physics.c',
    'game/save.c',
    'game/things.c',
    dependencies: asteroids_game_needs,
  ),
  include_directories: include_directories('..'),
  dependencies: asteroids_game_needs,
)

if import('fs').exists('ai/meson.build')
  subdir('ai')
endif
