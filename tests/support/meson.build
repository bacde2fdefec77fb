harness_dep = declare_dependency(
  link_with: static_library(
    'harness',
    'damage.c',
    'harness.c',
    'heap.c',
    dependencies: [cunit_dep, lamina_dep],
  ),
  include_directories: include_directories('..'),
  dependencies: [cunit_dep, lamina_dep],
)
skipper = executable('skip', 'skip.c', dependencies: harness_dep)

# For a program's entry: a locale named "comma", which writes 0,5.
localedef = find_program('localedef', required: false)
if localedef.found() and import('fs').is_file('/usr/share/i18n/locales/de_DE')
  comma_locale = {
    'depends': custom_target(
      output: 'comma',
      command: [localedef, '-i', 'de_DE', '-f', 'ISO-8859-1', '@OUTPUT@'],
    ),
    'env': {'LOCPATH': meson.current_build_dir()},
  }
else
  comma_locale = {'skip': 'needs the package locales'}
endif

# For the suite `nats`. A C program's entry starts from `nats_test`. A Python test takes `nats_env`,
# which lets it import nats_server, and is run only if `nats_skip` is empty.
nats_server = find_program('nats-server', dirs: ['/usr/sbin'], required: false)
nats_skip = ''
nats_env = {}
nats_test = {'suite': 'nats'}
if 'nats' in disabled
  nats_skip = 'nats is disabled: ' + disabled['nats']
elif not nats_server.found()
  nats_skip = 'needs the package nats-server'
else
  nats_env = {'NATS_SERVER': nats_server.full_path(), 'PYTHONPATH': meson.current_source_dir()}
  nats_server_dep = declare_dependency(
    link_with: static_library('nats-server', 'nats_server.c', c_args: '-D_XOPEN_SOURCE=700'),
    compile_args: '-D_XOPEN_SOURCE=700',
  )
  nats_test += {'needs': [lamina_nats_dep, nats_server_dep], 'env': nats_env}
endif
nats_test += {'skip': nats_skip}
