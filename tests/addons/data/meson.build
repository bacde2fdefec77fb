data_skip = ''
foreach part : ['yaml', 'json']
  if part in disabled
    data_skip = part + ' is disabled: ' + disabled[part]
  endif
endforeach

data_test = {'suite': 'data', 'skip': data_skip}
if data_skip == ''
  data_test += {
    'needs': declare_dependency(
      link_with: static_library(
        'data-shelf',
        'game.c',
        'shelf.c',
        dependencies: [harness_dep, lamina_data_dep],
      ),
      dependencies: lamina_data_dep,
    ),
  }
endif

foreach name : ['check', 'inherit', 'looks', 'memory', 'names', 'parse', 'sheets', 'steering']
  programs += data_test + {'source': files(name + '.c')}
endforeach
programs += data_test + {'source': files('watch.c'), 'args': [meson.current_build_dir()]}
programs += data_test + {'source': files('fuzzy.c')}
programs += data_test + {'source': files('inference.c'), 'suite': 'learn'}

if data_skip == ''
  test(
    'example-keeper',
    executable('example-keeper', '../../../docs/examples/keeper.c', dependencies: lamina_data_dep),
    args: files('../../../docs/examples/keeper.yaml', '../../../docs/examples/keeper.json'),
    suite: 'data',
  )
  test(
    'example-climb',
    executable('example-climb', '../../../docs/examples/climb.c', dependencies: lamina_data_dep),
    args: files('../../../docs/examples/climb.yaml'),
    suite: 'data',
  )
endif

comma_test = data_test + comma_locale
programs += comma_test + {'source': files('locale.c')}
programs += comma_test + {'source': files('fuzzy_locale.c')}

tiled_test = data_test + {'more': files('tiled_maps.c')}
foreach part : ['xml', 'zlib', 'zstd']
  if part in disabled
    tiled_test += {'skip': part + ' is disabled: ' + disabled[part]}
  endif
endforeach
foreach name : ['limits', 'stage', 'tiled', 'tiled_cells']
  programs += tiled_test + {'source': files(name + '.c')}
endforeach
if tiled_test['skip'] == ''
  test(
    'example-yard',
    executable('example-yard', '../../../docs/examples/yard.c', dependencies: lamina_data_dep),
    args: files('../../../docs/examples/yard.tmx'),
    suite: 'data',
  )
endif
