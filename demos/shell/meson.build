shell_dep = dependency('', required: false)
demos_wanted = demos_option.require(
  lamina_sdl_dep.found() and lamina_data_dep.found() and lamina_lua_dep.found(),
  error_message: 'the demos need the sdl, data and lua add-ons',
)
if demos_wanted.disabled()
  disabled += {'demos': demos_option.disabled() ? 'by option' : 'need the sdl, data and lua add-ons'}
  subdir_done()
endif

demo_data_dir = get_option('datadir') / 'lamina'

shell_needs = [lamina_sdl_dep, lamina_data_dep, lamina_lua_dep]
shell_inspect_sources = files('inspect_absent.c', 'log_absent.c')
if lamina_inspector_dep.found()
  shell_needs += lamina_inspector_dep
  shell_inspect_sources = files('inspect.c', 'inspect_view.c', 'tune.c', 'log.c', 'why.c')
endif

shell_link_args = []
if lamina_nats_dep.found()
  shell_needs += lamina_nats_dep
  shell_link_args = ['-DSHELL_HAS_NATS']
endif

shell_dep = declare_dependency(
  link_with: static_library(
    'shell',
    files(
      'atlas.c',
      'change.c',
      'commands.c',
      'devices.c',
      'documents.c',
      'edition.c',
      'faults.c',
      'file.c',
      'help.c',
      'hud.c',
      'link.c',
      'numbers.c',
      'options.c',
      'options_check.c',
      'paint.c',
      'parse.c',
      'question.c',
      'recording.c',
      'recording_read.c',
      'report.c',
      'run.c',
      'run_saves.c',
      'screen.c',
      'session.c',
      'session_data.c',
      'session_files.c',
      'session_notices.c',
      'session_state.c',
      'shell.c',
      'synth.c',
      'tape.c',
      'tune_file.c',
      'usage.c',
      'window.c',
    ),
    shell_inspect_sources,
    files(lamina_inspector_dep.found() ? 'rewind.c' : 'rewind_absent.c'),
    c_args: shell_link_args + [
      '-D_POSIX_C_SOURCE=200809L',
      '-DSHELL_INSTALLED_DATA="@0@"'.format(from_programs['datadir'] / 'lamina'),
      '-DSHELL_SOURCE_ROOT="@0@"'.format(meson.project_source_root()),
    ],
    dependencies: [shell_needs, lamina_inspector_dep],
  ),
  include_directories: include_directories('..'),
  dependencies: shell_needs,
)
