if not cc.has_header('uthash.h')
  error('uthash.h is missing: install uthash, which Debian calls uthash-dev')
endif

lamina_sources = files()
lamina_args = ['-DLAM_BUILDING']
lamina_needs = [math_dep]

subdir('base')
subdir('techniques')
subdir('core')
subdir('layers')
lamina_sources += files('lamina.c')

# Structs grow at the end, which keeps callers' source working but not their binaries. So each
# minor version has a soname of its own.
version_parts = meson.project_version().split('.')
library_settings = {
  'include_directories': public_include,
  'gnu_symbol_visibility': 'hidden',
  'version': meson.project_version(),
  'soversion': '@0@.@1@'.format(version_parts[0], version_parts[1]),
  'build_by_default': stands_alone,
  'install': stands_alone or links_shared,
}

lamina = library(
  'lamina',
  lamina_sources,
  c_args: lamina_args + cc.get_supported_arguments('-fno-semantic-interposition'),
  dependencies: lamina_needs,
  kwargs: library_settings,
)

# The demos and tests link statically where they can, so that an installed game runs from any prefix.
lamina_dep = declare_dependency(
  link_with: get_option('default_library') == 'both' ? lamina.get_static_lib() : lamina,
  include_directories: public_include,
  compile_args: exact_args,
  dependencies: lamina_needs,
)
meson.override_dependency('lamina', lamina_dep)

if stands_alone
  # Each add-on that is built installs its own headers.
  install_subdir(
    meson.project_source_root() / 'include/lamina',
    install_dir: get_option('includedir'),
    exclude_directories: 'addons',
  )
  pkgconfig.generate(
    lamina,
    description: 'Layered game AI',
    libraries: math_dep,
    extra_cflags: exact_args,
  )
endif

subdir('addons')
subdir('cli')
subdir('dropin')
