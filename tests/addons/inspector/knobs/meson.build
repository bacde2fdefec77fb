knobs_test = {
  'suite': 'inspector',
  'more': files('../panel/host.c'),
  'needs': [lamina_inspector_dep, lamina_data_dep, lamina_lua_dep],
}
foreach part : ['inspector', 'data', 'yaml', 'lua']
  if part in disabled
    knobs_test += {'skip': '@0@ is disabled: @1@'.format(part, disabled[part])}
  endif
endforeach
programs += comma_locale + knobs_test + {'source': files('knobs.c')}
programs += knobs_test + {'source': files('console.c')}
