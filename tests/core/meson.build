scenes_dep = declare_dependency(
  link_with: static_library('core-scenes', 'bazaar.c', 'rig.c', dependencies: harness_dep),
)

foreach name : [
  'agents',
  'bundles',
  'causes',
  'facts',
  'late',
  'listeners',
  'memory',
  'messages',
  'queue',
  'reentry',
  'roll',
  'scale',
  'schedule',
  'signals',
  'skim',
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

# These write their archetypes in YAML.
studio_dep = []
no_yaml = disabled.has_key('yaml') ? 'YAML is disabled: ' + disabled['yaml'] : ''
if no_yaml == ''
  studio_dep = declare_dependency(
    link_with: static_library(
      'core-studio',
      'camp.c',
      'studio.c',
      dependencies: [harness_dep, lamina_data_dep],
    ),
    dependencies: lamina_data_dep,
  )
endif

foreach name : ['charts', 'reading', 'reload', 'reload_random', 'reload_saves', 'reload_whole']
  programs += {'suite': 'core', 'source': files(name + '.c'), 'needs': studio_dep, 'skip': no_yaml}
endforeach

programs += {
  'suite': ['core', 'threads'],
  'source': files('reload_threads.c'),
  'needs': studio_dep,
  'skip': disabled.has_key('threads') ? 'this build has no threads' : no_yaml,
}

programs += {'suite': 'core', 'source': files('detail.c')}
programs += {'suite': ['core', 'threads'], 'source': files('detail_upkeep.c')}
programs += {'suite': ['core', 'threads'], 'source': files('cause_store.c'), 'needs': scenes_dep}
