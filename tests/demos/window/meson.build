xvfb = find_program('Xvfb', required: get_option('window_tests'))
xdotool = find_program('xdotool', required: get_option('window_tests'))
if not xvfb.found() or not xdotool.found()
  reason = get_option('window_tests').disabled() ? 'by option' : 'needs xvfb and xdotool'
  disabled += {'window tests': reason}
endif

foreach game : ['asteroids', 'platformer', 'rts', 'racer', 'town']
  window_test = {'suite': 'window', 'source': files(game + '.c')}
  if 'window tests' in disabled
    programs += window_test + {'skip': 'the window tests are disabled: ' + disabled['window tests']}
  elif not is_variable(game + '_program') or not is_variable('puck_dep')
    programs += window_test + {'skip': game + ' is disabled: ' + disabled.get(game, 'by option')}
  else
    game_program = get_variable(game + '_program')
    programs += window_test + {
      'more': files('desktop.c', 'process.c'),
      'needs': game == 'rts' ? [puck_dep, bout_dep] : puck_dep,
      'args': [game_program.full_path(), xvfb.full_path(), xdotool.full_path()],
      'depends': game_program,
      'env': video_env,
      'timeout': 300,
    }
  endif
endforeach
