foreach source : ['command.c', 'members.c', 'mistakes.c', 'orders.c', 'plays.c', 'tokens.c']
  programs += {'suite': 'strategy', 'source': files(source), 'needs': camp_dep, 'skip': camp_skip}
endforeach
programs += {
  'suite': ['strategy', 'stack'],
  'source': files('pincer.c'),
  'more': files('hunt.c'),
  'needs': camp_dep,
  'skip': camp_skip,
}
programs += {
  'suite': ['strategy', 'threads'],
  'source': files('soundness.c'),
  'threaded': 'threads',
  'more': files('hunt.c'),
  'needs': camp_dep,
  'skip': threads_dep.found() ? camp_skip : 'this build has no threads',
}

if camp_skip == ''
  test(
    'example-warlord',
    executable('example-warlord', '../../../docs/examples/warlord.c', dependencies: lamina_data_dep),
    args: files('../../../docs/examples/warlord.yaml', '../../../docs/examples/warlord-soldier.yaml'),
    suite: 'strategy',
  )
endif
