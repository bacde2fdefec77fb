programs += {
  'suite': 'inspector',
  'source': files('store.c'),
  'needs': lamina_inspector_dep,
  'skip': lamina_inspector_dep.found() ? '' : 'the inspector is disabled',
}
