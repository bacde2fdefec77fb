lamina_inspector_dep = dependency('', required: false)
if get_option('inspector').disabled()
  disabled += {'inspector': 'by option'}
  subdir_done()
endif

inspector_sources = []
subdir('words')
subdir('stack')
subdir('monitor')
subdir('knobs')
subdir('rewind')
subdir('panel')

lamina_inspector = library(
  'lamina-inspector',
  inspector_sources,
  c_args: '-DLAM_BUILDING',
  include_directories: public_include,
  link_with: lamina,
  dependencies: math_dep,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)

# Its objects are linked in place of its static library, which would bring the shared liblamina.
if get_option('default_library') == 'both'
  lamina_inspector_linked = static_library(
    'lamina-inspector-objects',
    objects: lamina_inspector.extract_all_objects(recursive: true),
  )
else
  lamina_inspector_linked = lamina_inspector
endif
lamina_inspector_dep = declare_dependency(
  link_with: lamina_inspector_linked,
  dependencies: lamina_dep,
)
meson.override_dependency('lamina-inspector', lamina_inspector_dep)

pkgconfig.generate(
  lamina_inspector,
  description: 'Shows what Lamina agents know and do, and why',
  requires: lamina,
)
