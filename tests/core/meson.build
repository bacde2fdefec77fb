scenes_dep = declare_dependency(
  link_with: static_library('core-scenes', 'bazaar.c', 'rig.c', dependencies: harness_dep),
)

foreach name : [
  'agents',
  'causes',
  'facts',
  'listeners',
  'memory',
  'messages',
  'queue',
  'reentry',
  'scale',
  'schedule',
  'signals',
  'snapshot',
  'warnings',
]
  programs += {'suite': 'core', 'source': files(name + '.c'), 'needs': scenes_dep}
endforeach

programs += {
  'suite': ['core', 'threads'],
  'source': files('threads.c'),
  'needs': scenes_dep,
  'skip': disabled.has_key('threads') ? 'this build has no threads' : '',
}
programs += {
  'suite': 'core',
  'source': files('decision.c'),
  'needs': lamina_data_dep,
  'skip': lamina_data_dep.found() ? '' : 'its samples need the data add-on',
}
