# Trials are processes, so the commands that play them need POSIX.
cli_has_trials = jansson_dep.found() and host_machine.system() != 'windows' and cc.has_function('fork')
if not cli_has_trials
  disabled += {'lamina tune, match and work': 'need POSIX and libjansson-dev'}
  subdir_done()
endif

trials_args = ['-D_GNU_SOURCE']
if cc.has_function('closefrom', prefix: '#include <unistd.h>', args: trials_args)
  trials_args += '-DCLI_HAS_CLOSEFROM'
endif
trials_sources = files('events.c', 'local.c', 'output.c', 'process.c')
trials_needs = [lamina_dep, jansson_dep, dependency('threads')]
if lamina_nats_dep.found()
  trials_sources += files('remote.c', 'server.c', 'shift.c')
  trials_needs += lamina_nats_dep
else
  trials_sources += files('remote_absent.c')
endif

cli_trials_dep = declare_dependency(
  link_with: static_library(
    'cli-trials',
    trials_sources,
    c_args: trials_args,
    dependencies: trials_needs,
    build_by_default: false,
  ),
  include_directories: include_directories('.'),
  dependencies: trials_needs,
)
cli_sources += files('../work.c')
cli_needs += cli_trials_dep
cli_args += '-DCLI_HAS_TRIALS'
