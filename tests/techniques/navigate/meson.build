programs += {'suite': 'navigate', 'source': files('pathfinder.c')}
programs += {'suite': 'navigate', 'source': files('queue.c'), 'more': files('maze.c')}
programs += {'suite': 'navigate', 'source': files('lookahead.c')}

test(
  'example-crossing',
  executable('example-crossing', '../../../docs/examples/crossing.c', dependencies: lamina_dep),
  suite: 'navigate',
)
