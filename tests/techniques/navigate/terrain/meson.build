foreach source : ['terrain_edits.c', 'terrain_searches.c', 'terrain_sight.c', 'terrain_smoothing.c']
  programs += {'suite': 'navigate', 'source': files(source), 'more': files('land.c')}
endforeach
programs += {
  'suite': 'navigate',
  'source': files('terrain_faults.c'),
  'more': files('land.c', '../graph/reference.c'),
}

test(
  'ford',
  executable('example-ford', '../../../../docs/examples/ford.c', dependencies: lamina_dep),
  suite: 'navigate',
)
