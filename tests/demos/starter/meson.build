if not is_variable('starter_dep')
  programs += {
    'suite': 'starter',
    'source': files('guards.c'),
    'skip': 'starter is disabled: ' + disabled['starter'],
  }
  subdir_done()
endif

programs += {
  'suite': 'starter',
  'source': files('guards.c'),
  'needs': starter_dep,
  'args': [meson.current_build_dir()],
}

test(
  'own',
  executable('test-starter-own', '../../../demos/starter/test.c', dependencies: starter_dep),
  suite: 'starter',
)

test(
  'program',
  find_program('python3'),
  args: ['-B', files('program.py'), starter_program, lamina_tool, meson.project_source_root()],
  env: {'PYTHONPATH': meson.project_source_root() / 'tests/cli'},
  suite: 'starter',
  protocol: 'tap',
  timeout: 120,
  verbose: true,
)
