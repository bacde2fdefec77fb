foreach source : ['plane.c', 'spatial.c', 'grid.c', 'faces.c', 'stamps.c', 'spots.c', 'trail.c']
  programs += {'suite': 'space', 'source': files(source), 'sweeps': source == 'spots.c'}
endforeach
programs += {'suite': 'space', 'source': files('fog.c')}
programs += {'suite': 'space', 'source': files('reckoning.c')}
programs += {
  'suite': ['space', 'threads'],
  'source': files('spread.c'),
  'skip': threads_dep.found() ? '' : 'this build has no threads',
}
foreach source : ['analysis.c', 'analyst.c']
  programs += {'suite': 'space', 'source': files(source), 'more': files('lands.c')}
endforeach
test(
  'example-ambush',
  executable('example-ambush', '../../../docs/examples/ambush.c', dependencies: lamina_dep),
  suite: 'space',
)
