panel_test = {
  'suite': 'inspector',
  'needs': lamina_inspector_dep,
  'skip': lamina_inspector_dep.found() ? '' : 'the inspector add-on is disabled',
}
programs += panel_test + {'source': files('panel.c'), 'more': files('host.c')}

if lamina_inspector_dep.found()
  test(
    'example',
    executable(
      'example-inspected',
      '../../../../docs/examples/inspected.c',
      dependencies: lamina_inspector_dep,
    ),
    suite: 'inspector',
  )
endif
