foreach source : ['archive.c', 'field.c', 'maths.c', 'memory.c']
  programs += {'suite': 'base', 'source': files(source)}
endforeach
programs += {
  'suite': ['base', 'threads'],
  'source': files('jobs.c'),
  'skip': threads_dep.found() ? '' : 'this build has no threads',
}
