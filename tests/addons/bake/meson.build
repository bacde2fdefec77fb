bake_test = {
  'suite': 'bake',
  'more': files('level.c', '../../techniques/navigate/mesh/sight_graph.c'),
  'needs': lamina_bake_dep,
}
if 'bake' in disabled
  bake_test += {'skip': 'bake is disabled: @0@'.format(disabled['bake'])}
endif

programs += bake_test + {'source': files('levels.c')}
programs += bake_test + {'source': files('shapes.c')}
programs += bake_test + {'source': files('walks.c')}

if lamina_bake_dep.found()
  test(
    'example',
    executable('example-pilgrim', '../../../docs/examples/pilgrim.c', dependencies: lamina_bake_dep),
    suite: 'bake',
  )
endif
