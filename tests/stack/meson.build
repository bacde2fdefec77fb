town_dep = declare_dependency(
  link_with: static_library('town', 'town.c', dependencies: lamina_dep),
  include_directories: include_directories('..'),
  dependencies: lamina_dep,
)

programs += {'suite': 'stack', 'source': files('aiming.c')}
programs += {'suite': 'stack', 'source': files('gestures.c')}
programs += {'suite': 'stack', 'source': files('guard.c')}
programs += {'suite': 'stack', 'source': files('journeys.c')}
programs += {'suite': 'stack', 'source': files('village.c')}
programs += {
  'suite': ['stack', 'threads'],
  'source': files('together.c'),
  'threaded': 'threads',
  'needs': town_dep,
  'skip': disabled.has_key('threads') ? 'this build has no threads' : '',
}

test(
  'example',
  executable('example-guard', '../../docs/examples/guard.c', dependencies: lamina_dep),
  suite: 'stack',
)
