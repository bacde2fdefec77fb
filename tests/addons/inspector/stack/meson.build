stack_skip = camp_skip
if 'inspector' in disabled
  stack_skip = 'inspector is disabled: ' + disabled['inspector']
endif
stack_needs = [lamina_inspector_dep, camp_dep]
if 'lua' not in disabled
  stack_needs += declare_dependency(dependencies: lamina_lua_dep, compile_args: '-DTEST_LUA')
endif

foreach name : ['stack_deciders', 'stack_layers']
  programs += {
    'suite': 'inspector',
    'source': files(name + '.c'),
    'more': files('reading.c'),
    'needs': stack_needs,
    'skip': stack_skip,
  }
endforeach
