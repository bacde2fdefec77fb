foreach source : ['feeds.c', 'questions.c', 'faults.c', 'triggers.c']
  programs += {'suite': 'location', 'source': files(source)}
endforeach
foreach source : ['repeat.c', 'fair.c']
  programs += {
    'suite': ['location', 'threads'],
    'source': files(source),
    'skip': threads_dep.found() ? '' : 'this build has no threads',
  }
endforeach

# It writes its agents in YAML.
programs += {'suite': 'location', 'source': files('objects.c'), 'needs': camp_dep, 'skip': camp_skip}

test(
  'example-inn',
  executable('example-inn', '../../../docs/examples/inn.c', dependencies: lamina_dep),
  suite: 'location',
)
