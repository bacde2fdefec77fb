# A tiny game, for the commands that play many. Sanitizers would only slow its start.
if cli_has_trials
  stand_in = executable(
    'stand-in',
    'stand_in.c',
    c_args: '-D_POSIX_C_SOURCE=200809L',
    override_options: ['b_sanitize=none'],
  )
  programs += {
    'suite': 'cli',
    'source': files('runner.c'),
    'needs': [cli_trials_dep, declare_dependency(compile_args: '-D_XOPEN_SOURCE=700')],
    'env': {'STAND_IN': stand_in.full_path()},
    'depends': stand_in,
  }
endif

# These judge the program and the manual from outside, in Python, which Meson needs anyway.
python = find_program('python3')
cli_skip = data_skip == '' and 'lua' in disabled ? 'lua is disabled: ' + disabled['lua'] : data_skip
foreach name, reason : {'level': tiled_test['skip'], 'manual': cli_skip, 'tool': cli_skip}
  if reason == ''
    test(
      name,
      python,
      args: ['-B', files(name + '.py'), lamina_tool, meson.project_source_root()],
      suite: name == 'manual' ? ['cli', 'long'] : 'cli',
      protocol: 'tap',
      timeout: 300,
      verbose: true,
    )
  else
    programs += {'suite': 'cli', 'source': files(name + '.py'), 'skip': reason}
  endif
endforeach

test(
  'conventions',
  python,
  args: ['-B', files('conventions.py'), meson.project_source_root()],
  suite: 'cli',
  protocol: 'tap',
  verbose: true,
)

foreach name : ['crowd', 'path', 'raceline', 'terrain', 'train']
  test(
    name,
    python,
    args: [
      '-B',
      files(name + '.py'),
      lamina_tool,
      lamina_sdl_dep.found() ? 'draws' : 'cannot-draw',
      tiled_test['skip'] == '' ? 'tiled' : 'no-tiled',
    ],
    suite: 'cli',
    protocol: 'tap',
    timeout: 300,
    verbose: true,
  )
endforeach

if cli_has_trials
  test(
    'match',
    python,
    args: ['-B', files('match.py'), lamina_tool, stand_in],
    suite: 'cli',
    protocol: 'tap',
    timeout: 300,
    verbose: true,
  )
endif

if is_variable('cli_study_dep') and data_skip == ''
  programs += {
    'suite': 'cli',
    'source': files('study.c'),
    'more': files('../../framework/cli/cli.c', '../../framework/cli/files.c'),
    'needs': [cli_study_dep, lamina_data_dep],
    'sweeps': true,
  }
  test(
    'tune',
    python,
    args: ['-B', files('tune.py'), lamina_tool, stand_in],
    suite: 'cli',
    protocol: 'tap',
    timeout: 300,
    verbose: true,
  )
else
  programs += {'suite': 'cli', 'source': files('tune.py'), 'skip': 'needs POSIX, YAML and JSON'}
endif

workers_skip = nats_skip != '' ? nats_skip : data_skip
if workers_skip == '' and cli_has_trials
  foreach name, part : {'workers': 'brief', 'workers-long': 'long'}
    test(
      name,
      python,
      args: ['-B', files('workers.py'), lamina_tool, stand_in, part],
      env: nats_env,
      suite: part == 'long' ? ['nats', 'long'] : 'nats',
      protocol: 'tap',
      timeout: 600,
      verbose: true,
    )
  endforeach
elif cli_has_trials
  programs += {'suite': 'nats', 'source': files('workers.py'), 'skip': workers_skip}
endif
