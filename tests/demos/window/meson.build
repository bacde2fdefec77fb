xvfb = find_program('Xvfb', required: get_option('window_tests'))
xdotool = find_program('xdotool', required: get_option('window_tests'))

window_test = {'suite': 'window', 'source': files('asteroids.c')}
if not xvfb.found() or not xdotool.found()
  reason = get_option('window_tests').disabled() ? 'by option' : 'needs xvfb and xdotool'
  disabled += {'window tests': reason}
  programs += window_test + {'skip': 'the window tests are disabled: ' + reason}
elif not is_variable('asteroids_program')
  programs += window_test + {'skip': 'asteroids is disabled: ' + disabled['asteroids']}
else
  programs += window_test + {
    'more': files('desktop.c', 'process.c'),
    'needs': puck_dep,
    'args': [asteroids_program.full_path(), xvfb.full_path(), xdotool.full_path()],
    'depends': asteroids_program,
    'env': video_env,
    'timeout': 300,
  }
endif
