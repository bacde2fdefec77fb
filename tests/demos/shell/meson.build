if not shell_dep.found()
  programs += {
    'suite': 'shell',
    'source': files('options.c'),
    'skip': 'the demos are disabled: ' + disabled['demos'],
  }
  subdir_done()
endif

posix_dep = declare_dependency(compile_args: '-D_XOPEN_SOURCE=700')
puck_dep = declare_dependency(
  link_with: static_library(
    'puck',
    files('puck.c', 'launch.c'),
    dependencies: [harness_dep, shell_dep, posix_dep],
    build_by_default: false,
  ),
  dependencies: [shell_dep, posix_dep],
)

video_env = {
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions="@0@"'.format(
    meson.current_source_dir() / 'leaks.txt',
  ),
  # Keeps the tests away from the desktop of whoever runs them.
  'DBUS_SESSION_BUS_ADDRESS': 'disabled:',
}

foreach source : files('options.c', 'recordings.c', 'keys.c', 'devices.c', 'synth.c')
  programs += {'suite': 'shell', 'source': [source], 'needs': puck_dep, 'env': video_env}
endforeach
programs += {
  'suite': ['shell', 'threads'],
  'source': files('threads.c'),
  'needs': puck_dep,
  'skip': threads_dep.found() ? '' : 'this build has no threads',
}
programs += {
  'suite': ['shell', 'inspector'],
  'source': files('questions.c'),
  'needs': puck_dep,
  'skip': lamina_inspector_dep.found() ? '' : 'the inspector is disabled',
}
