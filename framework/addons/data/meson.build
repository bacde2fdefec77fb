yaml_dep = dependency('yaml-0.1', required: get_option('yaml'))
jansson_dep = dependency('jansson', version: '>= 2.11', required: get_option('json'))
expat_dep = dependency('expat', required: get_option('xml'))
zlib_dep = dependency('zlib', required: get_option('zlib'))
zstd_dep = dependency('libzstd', required: get_option('zstd'))
data_needs = [yaml_dep, jansson_dep, expat_dep, zlib_dep, zstd_dep]

data_sources = files(
  'aseprite.c',
  'aseprite_parts.c',
  'check.c',
  'check_level.c',
  'check_links.c',
  'constants.c',
  'export.c',
  'export_shapes.c',
  'guide.c',
  'index.c',
  'lineage.c',
  'load.c',
  'looks.c',
  'merge.c',
  'names.c',
  'numbers.c',
  'parse.c',
  'probe.c',
  'resolve.c',
  'set.c',
  'spawn.c',
  'stand_in.c',
  'stand_in_world.c',
  'text.c',
  'tiled/cells.c',
  'tiled/document.c',
  'tiled/map.c',
  'tiled/node.c',
  'tiled/object.c',
  'tiled/properties.c',
  'tiled/query.c',
  'tiled/terrain.c',
  'tiled/tileset.c',
  'tiled/unpack.c',
  'tree.c',
  'watch.c',
)
data_args = []
if yaml_dep.found()
  data_sources += files('yaml.c', 'yaml_advice.c')
  data_args += '-DLAMI_HAS_YAML'
else
  disabled += {'yaml': get_option('yaml').disabled() ? 'by option' : 'needs libyaml-dev'}
endif
if jansson_dep.found()
  data_sources += files('json.c')
  data_args += '-DLAMI_HAS_JSON'
else
  disabled += {'json': get_option('json').disabled() ? 'by option' : 'needs libjansson-dev'}
endif
if expat_dep.found()
  data_sources += files('tiled/xml.c')
  data_args += '-DLAMI_HAS_XML'
else
  disabled += {'xml': get_option('xml').disabled() ? 'by option' : 'needs libexpat1-dev'}
endif
if zlib_dep.found()
  data_args += '-DLAMI_HAS_ZLIB'
else
  disabled += {'zlib': get_option('zlib').disabled() ? 'by option' : 'needs zlib1g-dev'}
endif
if zstd_dep.found()
  data_args += '-DLAMI_HAS_ZSTD'
else
  disabled += {'zstd': get_option('zstd').disabled() ? 'by option' : 'needs libzstd-dev'}
endif
if not yaml_dep.found() and not jansson_dep.found()
  disabled += {'data': 'needs the option yaml or json'}
  subdir_done()
endif

addon = {
  'about': 'Reads and reloads Lamina archetypes from YAML and JSON',
  'sources': data_sources,
  'args': data_args,
  'uses': data_needs,
}
