programs += {'suite': 'motion', 'source': files('ways.c'), 'more': files('yard.c')}
programs += {'suite': 'motion', 'source': files('cruising.c'), 'more': files('yard.c')}
programs += {'suite': 'motion', 'source': files('endings.c'), 'more': files('yard.c')}
programs += {'suite': 'motion', 'source': files('links.c'), 'more': files('yard.c')}
programs += {'suite': 'motion', 'source': files('motley.c'), 'more': files('yard.c')}
programs += {'suite': 'motion', 'source': files('stalls.c'), 'more': files('yard.c')}
programs += {'suite': 'motion', 'source': files('throngs.c'), 'more': files('yard.c')}
programs += {'suite': ['motion', 'threads'], 'source': files('upkeep.c'), 'more': files('yard.c')}
programs += {'suite': ['motion', 'threads'], 'source': files('meshes.c'), 'more': files('yard.c')}

test(
  'porter',
  executable('example-porter', '../../../../docs/examples/porter.c', dependencies: lamina_dep),
  suite: 'motion',
)
