platformer_game_dep = dependency('', required: false)
platformer_ai_dep = dependency('', required: false)
platformer_match_dep = dependency('', required: false)
has_add_ons = lamina_chipmunk_dep.found() and lamina_data_dep.found() and 'xml' not in disabled
if demos_option.disabled() or not has_add_ons
  demos_option.require(false, error_message: 'platformer needs the chipmunk and data add-ons, and xml')
  reason = demos_option.disabled() ? 'by option' : 'needs the chipmunk and data add-ons, and xml'
  disabled += {'platformer': reason}
  subdir_done()
endif

subdir('game')
subdir('ai')

if not shell_dep.found()
  disabled += {'platformer': 'needs the sdl add-on'}
  subdir_done()
endif

subdir('view')
platformer_match_needs = [platformer_ai_dep, platformer_game_dep, shell_dep]
platformer_match_dep = declare_dependency(
  link_with: static_library(
    'platformer-match',
    'match.c',
    'program.c',
    platformer_view_sources,
    dependencies: platformer_match_needs,
  ),
  dependencies: platformer_match_needs,
)

platformer_program = executable(
  'lamina-platformer',
  'main.c',
  dependencies: platformer_match_dep,
  install: true,
  install_rpath: program_rpath,
)
install_subdir('data', install_dir: demo_data_dir / 'platformer', strip_directory: true)
