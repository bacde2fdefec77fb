words_skip = ''
foreach part : ['inspector', 'yaml']
  if part in disabled
    words_skip = part + ' is disabled: ' + disabled[part]
  endif
endforeach

foreach name : ['why', 'why_not']
  programs += {
    'suite': 'inspector',
    'source': files(name + '.c'),
    'more': files('stage.c'),
    'needs': [lamina_inspector_dep, lamina_data_dep],
    'skip': words_skip,
  }
endforeach
