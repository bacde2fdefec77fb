foreach source : ['feeds.c', 'questions.c', 'faults.c']
  programs += {'suite': 'location', 'source': files(source)}
endforeach
programs += {
  'suite': ['location', 'threads'],
  'source': files('repeat.c'),
  'skip': threads_dep.found() ? '' : 'this build has no threads',
}

# These write their agents in YAML, and use all the layers.
foreach source : ['objects.c']
  programs += {
    'suite': 'location',
    'source': files(source),
    'needs': camp_dep,
    'skip': camp_skip,
  }
endforeach
