asteroids_game_dep = dependency('', required: false)
asteroids_ai_dep = dependency('', required: false)
asteroids_match_dep = dependency('', required: false)
has_add_ons = lamina_chipmunk_dep.found() and lamina_data_dep.found() and lamina_lua_dep.found()
if demos_option.disabled() or not has_add_ons
  demos_option.require(false, error_message: 'asteroids needs the chipmunk, data and lua add-ons')
  reason = demos_option.disabled() ? 'by option' : 'needs the chipmunk, data and lua add-ons'
  disabled += {'asteroids': reason}
  subdir_done()
endif

# The rules need no SDL, so tests can play them anywhere.
asteroids_game_needs = [lamina_dep, lamina_data_dep, chipmunk_dep]
asteroids_game_dep = declare_dependency(
  link_with: static_library(
    'asteroids-game',
    'documents.c',
    'game/arrivals.c',
    'game/combat.c',
    'game/fleet.c',
    'game/game.c',
    'game/model.c',
    'game/physics.c',
    'game/save.c',
    'game/things.c',
    'game/tuning.c',
    dependencies: asteroids_game_needs,
  ),
  include_directories: include_directories('..'),
  dependencies: asteroids_game_needs,
)

subdir('ai')

if not shell_dep.found()
  disabled += {'asteroids': 'needs the sdl add-on'}
  subdir_done()
endif

asteroids_match_needs = [asteroids_ai_dep, asteroids_game_dep, lamina_chipmunk_dep, shell_dep]
asteroids_match_dep = declare_dependency(
  link_with: static_library(
    'asteroids-match',
    'breeding.c',
    'evolve.c',
    'lessons.c',
    'match.c',
    'view/effects.c',
    'view/high_score.c',
    'view/hud.c',
    'view/lettering.c',
    'view/overlay.c',
    'view/sky.c',
    'view/sounds.c',
    'view/sprites.c',
    'view/stage.c',
    'view/title.c',
    'view/view.c',
    dependencies: asteroids_match_needs,
  ),
  dependencies: asteroids_match_needs,
)

asteroids_program = executable(
  'lamina-asteroids',
  'main.c',
  dependencies: asteroids_match_dep,
  install: true,
  install_rpath: program_rpath,
)
install_subdir('data', install_dir: demo_data_dir / 'asteroids', strip_directory: true)
