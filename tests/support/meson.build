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
