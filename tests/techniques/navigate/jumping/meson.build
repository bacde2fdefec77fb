# The motion layer's tests and the platformer's use these too.
jump_cave = files('cave.c')
jump_replay = files('replay.c')
programs += {'suite': 'navigate', 'source': files('jumps.c'), 'more': [jump_cave, jump_replay]}

test(
  'frog',
  executable('example-frog', '../../../../docs/examples/frog.c', dependencies: lamina_dep),
  suite: 'navigate',
)
