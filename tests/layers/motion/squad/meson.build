programs += {'suite': 'formation', 'source': files('squads.c'), 'more': files('common.c')}
programs += {
  'suite': ['formation', 'threads'],
  'source': files('soundness.c'),
  'more': files('common.c'),
}
programs += {'suite': 'formation', 'source': files('kinds.c')}
programs += {'suite': 'formation', 'source': files('tasks.c'), 'needs': camp_dep, 'skip': camp_skip}

test(
  'example',
  executable('example-squad', '../../../../docs/examples/squad.c', dependencies: lamina_dep),
  suite: 'formation',
)
