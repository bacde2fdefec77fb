shell_dep = dependency('', required: false)
demos_wanted = get_option('demos').require(
  lamina_sdl_dep.found(),
  error_message: 'the demos need the sdl add-on',
)
if demos_wanted.disabled()
  disabled += {'demos': get_option('demos').disabled() ? 'by option' : 'need the sdl add-on'}
  subdir_done()
endif

shell_dep = declare_dependency(
  link_with: static_library(
    'shell',
    files(
      'devices.c',
      'file.c',
      'help.c',
      'hud.c',
      'options.c',
      'parse.c',
      'recording.c',
      'recording_read.c',
      'report.c',
      'run.c',
      'screen.c',
      'session.c',
      'shell.c',
      'synth.c',
      'tape.c',
      'usage.c',
      'window.c',
    ),
    c_args: '-D_POSIX_C_SOURCE=200809L',
    dependencies: lamina_sdl_dep,
  ),
  include_directories: include_directories('..'),
  dependencies: lamina_sdl_dep,
)
