geos_dep = dependency('geos', version: '>= 3.10', include_type: 'system', required: get_option('bake'))
if not geos_dep.found()
  disabled += {'bake': get_option('bake').disabled() ? 'by option' : 'needs libgeos-dev'}
  subdir_done()
endif

addon = {
  'about': 'Bakes navigation meshes for Lamina from polygons',
  'sources': files('bake.c', 'check.c', 'ground.c', 'margin.c', 'polygons.c', 'triangles.c', 'workshop.c'),
  'uses': [geos_dep],
}
