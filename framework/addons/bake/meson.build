lamina_bake_dep = dependency('', required: false)
geos_dep = dependency('geos', version: '>= 3.10', include_type: 'system', required: get_option('bake'))
if not geos_dep.found()
  disabled += {'bake': get_option('bake').disabled() ? 'by option' : 'needs libgeos-dev'}
  subdir_done()
endif

lamina_bake = library(
  'lamina-bake',
  files('bake.c', 'check.c', 'ground.c', 'margin.c', 'polygons.c', 'triangles.c', 'workshop.c'),
  c_args: '-DLAM_BUILDING',
  include_directories: public_include,
  link_with: lamina,
  dependencies: [geos_dep, math_dep],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)

# Its objects are linked in place of its static library, which would bring the shared liblamina.
if get_option('default_library') == 'both'
  lamina_bake_linked = static_library(
    'lamina-bake-objects',
    objects: lamina_bake.extract_all_objects(recursive: true),
  )
else
  lamina_bake_linked = lamina_bake
endif
lamina_bake_dep = declare_dependency(
  link_with: lamina_bake_linked,
  dependencies: [lamina_dep, geos_dep.partial_dependency(link_args: true, links: true)],
)
meson.override_dependency('lamina-bake', lamina_bake_dep)

pkgconfig.generate(
  lamina_bake,
  description: 'Bakes navigation meshes for Lamina from polygons',
  requires: lamina,
)
