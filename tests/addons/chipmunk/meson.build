foreach name, suites : {
  'bodies': 'chipmunk',
  'contacts': 'chipmunk',
  'walls': ['chipmunk', 'threads'],
}
  programs += {
    'suite': suites,
    'source': files(name + '.c'),
    'more': files('rig.c'),
    'needs': lamina_chipmunk_dep,
    'skip': lamina_chipmunk_dep.found() ? '' : 'the chipmunk add-on is disabled: ' + disabled['chipmunk'],
  }
endforeach

if lamina_chipmunk_dep.found()
  test(
    'example',
    executable(
      'example-courier',
      '../../../docs/examples/courier.c',
      dependencies: [lamina_dep, lamina_chipmunk_dep],
    ),
    suite: 'chipmunk',
  )
endif
