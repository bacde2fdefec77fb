town_dep = dependency('', required: false)
town_skip = 'yaml' in disabled ? 'yaml is disabled: ' + disabled['yaml'] : ''
if town_skip == ''
  town_dep = declare_dependency(
    link_with: static_library(
      'town',
      'town.c',
      'town_look.c',
      c_args: '-DTOWN_FOLDER="@0@"'.format(meson.current_source_dir()),
      dependencies: lamina_data_dep,
    ),
    include_directories: include_directories('..'),
    dependencies: lamina_data_dep,
  )
endif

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
  'skip': disabled.has_key('threads') ? 'this build has no threads' : town_skip,
}
programs += {'suite': 'stack', 'source': files('distant.c'), 'needs': town_dep, 'skip': town_skip}

test(
  'example-detail',
  executable('example-herd', '../../docs/examples/herd.c', dependencies: lamina_dep),
  suite: 'stack',
)

test(
  'example',
  executable('example-guard', '../../docs/examples/guard.c', dependencies: lamina_dep),
  suite: 'stack',
)
