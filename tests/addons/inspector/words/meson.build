words_skip = ''
foreach part : ['inspector', 'yaml']
  if part in disabled
    words_skip = part + ' is disabled: ' + disabled[part]
  endif
endforeach

foreach name : ['why', 'why_deciders', 'why_layers', 'why_not', 'why_scripts']
  programs += {
    'suite': 'inspector',
    'source': files(name + '.c'),
    'more': files('stage.c'),
    'needs': [lamina_inspector_dep, lamina_data_dep, name == 'why_scripts' ? lamina_lua_dep : []],
    'skip': name == 'why_scripts' and 'lua' in disabled ? 'lua is disabled' : words_skip,
  }
endforeach
