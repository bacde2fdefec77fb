lua_skip = ''
foreach part : ['lua', 'yaml']
  lua_skip = part in disabled ? '@0@ is disabled: @1@'.format(part, disabled[part]) : lua_skip
endforeach

foreach name, suites : {
  'actions': 'lua',
  'files': 'lua',
  'lives': ['lua', 'threads'],
  'sandbox': 'lua',
  'tasks': 'lua',
}
  programs += {
    'suite': suites,
    'source': files(name + '.c'),
    'more': files('studio.c'),
    'needs': [lamina_lua_dep, lamina_data_dep],
    'skip': lua_skip,
  }
endforeach
