remote_test = nats_test + {'source': files('general.c'), 'timeout': 300}
if not bout_dep.found() or not lamina_inspector_dep.found()
  remote_test += {'skip': 'needs the rts and the inspector', 'needs': []}
elif nats_skip == ''
  remote_test += {
    'more': files('theatre.c'),
    'needs': [nats_test['needs'], rts_match_dep, puck_dep],
    'args': [rts_program.full_path(), meson.current_source_dir(), meson.project_source_root()],
    'depends': rts_program,
  }
endif
programs += remote_test
