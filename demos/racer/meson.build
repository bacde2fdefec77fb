racer_game_dep = dependency('', required: false)
racer_ai_dep = dependency('', required: false)
racer_match_dep = dependency('', required: false)
if demos_option.disabled() or not (lamina_chipmunk_dep.found() and lamina_data_dep.found())
  demos_option.require(false, error_message: 'racer needs the chipmunk and data add-ons')
  disabled += {'racer': demos_option.disabled() ? 'by option' : 'needs the chipmunk and data add-ons'}
  subdir_done()
endif

subdir('game')
subdir('ai')

if not shell_dep.found()
  disabled += {'racer': 'needs the sdl add-on'}
  subdir_done()
endif

subdir('view')
racer_match_needs = [racer_ai_dep, racer_game_dep, shell_dep]
racer_match_dep = declare_dependency(
  link_with: static_library(
    'racer-match',
    'match.c',
    'program.c',
    racer_view_sources,
    dependencies: racer_match_needs,
  ),
  dependencies: racer_match_needs,
)

racer_program = executable(
  'lamina-racer',
  'main.c',
  dependencies: racer_match_dep,
  install: true,
  install_rpath: program_rpath,
)
install_subdir('data', install_dir: demo_data_dir / 'racer', strip_directory: true)
