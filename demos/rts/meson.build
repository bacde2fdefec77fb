rts_game_dep = dependency('', required: false)
rts_ai_dep = dependency('', required: false)
rts_match_dep = dependency('', required: false)
has_add_ons = lamina_chipmunk_dep.found() and lamina_data_dep.found() and 'xml' not in disabled
if demos_option.disabled() or not has_add_ons
  demos_option.require(false, error_message: 'rts needs the chipmunk and data add-ons, and xml')
  disabled += {'rts': demos_option.disabled() ? 'by option' : 'needs the chipmunk and data add-ons, and xml'}
  subdir_done()
endif

subdir('game')
subdir('ai')

if not shell_dep.found()
  disabled += {'rts': 'needs the sdl add-on'}
  subdir_done()
endif

subdir('view')
rts_remote_sources = files('remote/absent.c')
if lamina_nats_dep.found()
  rts_remote_sources = files(
    'remote/envoy.c',
    'remote/headquarters.c',
    'remote/quarters.c',
    'remote/program.c',
    'remote/protocol.c',
  )
endif
rts_match_needs = [rts_ai_dep, rts_game_dep, shell_dep]
rts_match_dep = declare_dependency(
  link_with: static_library(
    'rts-match',
    'match.c',
    'memory.c',
    'program.c',
    rts_remote_sources,
    rts_view_sources,
    dependencies: rts_match_needs,
  ),
  dependencies: rts_match_needs,
)

rts_program = executable(
  'lamina-rts',
  'main.c',
  dependencies: rts_match_dep,
  install: true,
  install_rpath: program_rpath,
)
install_subdir('data', install_dir: demo_data_dir / 'rts', strip_directory: true)
