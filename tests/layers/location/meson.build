foreach source : ['feeds.c', 'questions.c', 'faults.c', 'triggers.c']
  programs += {'suite': 'location', 'source': files(source)}
endforeach
foreach source : ['repeat.c', 'fair.c', 'roads.c']
  programs += {
    'suite': ['location', 'threads'],
    'source': files(source),
    'skip': threads_dep.found() ? '' : 'this build has no threads',
  }
endforeach

# These write their agents in YAML.
foreach name : ['object_turns', 'objects']
  programs += {'suite': 'location', 'source': files(name + '.c'), 'needs': camp_dep, 'skip': camp_skip}
endforeach
programs += {
  'suite': ['location', 'threads'],
  'source': files('teams.c'),
  'needs': camp_dep,
  'skip': threads_dep.found() ? camp_skip : 'this build has no threads',
}

test(
  'example-inn',
  executable('example-inn', '../../../docs/examples/inn.c', dependencies: lamina_dep),
  suite: 'location',
)
test(
  'example-siege',
  executable('example-siege', '../../../docs/examples/siege.c', dependencies: lamina_dep),
  suite: 'location',
)
test(
  'example-lap',
  executable('example-lap', '../../../docs/examples/lap.c', dependencies: lamina_dep),
  suite: 'location',
)
