foreach source : ['hazards.c', 'manners.c', 'throngs.c']
  programs += {'suite': 'crowd', 'source': files(source), 'more': files('scene.c')}
endforeach
programs += {
  'suite': ['crowd', 'threads'],
  'source': files('saving.c'),
  'more': files('scene.c'),
  'threaded': 'threads',
}

test(
  'example-market',
  executable('example-market', '../../../../docs/examples/market.c', dependencies: lamina_dep),
  suite: 'crowd',
)
