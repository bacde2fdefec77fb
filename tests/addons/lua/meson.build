lua_test = {
  'suite': 'lua',
  'more': files('studio.c'),
  'needs': [lamina_lua_dep, lamina_data_dep],
}
foreach part : ['lua', 'yaml']
  if part in disabled
    lua_test += {'skip': '@0@ is disabled: @1@'.format(part, disabled[part])}
  endif
endforeach

foreach name : ['actions', 'files', 'lives', 'sandbox', 'steering', 'tasks']
  programs += lua_test + {'source': files(name + '.c')}
endforeach
programs += lua_test + {'source': files('repeats.c'), 'suite': ['lua', 'threads']}

# With the locale that the data add-on's tests build.
programs += comma_test + lua_test + {'source': files('locale.c')}
