foreach source : ['hazards.c', 'manners.c', 'saving.c', 'throngs.c']
  programs += {'suite': 'crowd', 'source': files(source), 'more': files('scene.c')}
endforeach

test(
  'example-market',
  executable('example-market', '../../../../docs/examples/market.c', dependencies: lamina_dep),
  suite: 'crowd',
)
