foreach source : ['feeds.c', 'questions.c', 'faults.c']
  programs += {'suite': 'location', 'source': files(source)}
endforeach
programs += {
  'suite': ['location', 'threads'],
  'source': files('repeat.c'),
  'skip': threads_dep.found() ? '' : 'this build has no threads',
}
