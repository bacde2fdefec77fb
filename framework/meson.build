if not cc.has_header('uthash.h')
  error('uthash.h is missing: install the package uthash-dev')
endif

lamina_sources = files()
lamina_args = ['-DLAM_BUILDING']
lamina_needs = [math_dep]

subdir('base')
subdir('techniques')
subdir('core')
subdir('layers')
lamina_sources += files('lamina.c')

lamina = library(
  'lamina',
  lamina_sources,
  c_args: lamina_args + cc.get_supported_arguments('-fno-semantic-interposition'),
  include_directories: public_include,
  dependencies: lamina_needs,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)

# The demos and tests link statically where they can, so that an installed game runs from any prefix.
lamina_dep = declare_dependency(
  link_with: get_option('default_library') == 'both' ? lamina.get_static_lib() : lamina,
  include_directories: public_include,
  compile_args: exact_args,
  dependencies: lamina_needs,
)
meson.override_dependency('lamina', lamina_dep)

pkgconfig.generate(
  lamina,
  description: 'Layered game AI',
  libraries: math_dep,
  extra_cflags: exact_args,
)

subdir('addons')
subdir('cli')
