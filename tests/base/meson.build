foreach source : ['archive.c', 'draft.c', 'field.c', 'maths.c', 'memory.c', 'number.c']
  programs += {'suite': 'base', 'source': files(source)}
endforeach
foreach source : ['csv.c', 'rows.c', 'text.c']
  programs += {'suite': 'base', 'source': files(source)}
endforeach
programs += {
  'suite': ['base', 'threads'],
  'source': files('jobs.c'),
  'skip': threads_dep.found() ? '' : 'this build has no threads',
}
programs += {
  'suite': 'base',
  'source': files('form.c'),
  'needs': lamina_data_dep,
  'skip': lamina_data_dep.found() ? '' : 'its samples need the data add-on',
}
