platformer_game_dep = dependency('', required: false)
platformer_ai_dep = dependency('', required: false)
platformer_match_dep = dependency('', required: false)
has_add_ons = lamina_chipmunk_dep.found() and lamina_data_dep.found()
if get_option('demos').disabled() or not has_add_ons
  get_option('demos').require(false, error_message: 'platformer needs the chipmunk and data add-ons')
  reason = get_option('demos').disabled() ? 'by option' : 'needs the chipmunk and data add-ons'
  disabled += {'platformer': reason}
  subdir_done()
endif

subdir('game')
subdir('ai')
