bake_test = {
  'suite': 'bake',
  'more': files('level.c', '../../techniques/navigate/mesh/sight_graph.c'),
  'needs': lamina_bake_dep,
}
if 'bake' in disabled
  bake_test += {'skip': 'bake is disabled: @0@'.format(disabled['bake'])}
endif

foreach name : ['levels']
  programs += bake_test + {'source': files(name + '.c')}
endforeach
