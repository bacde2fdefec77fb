foreach source : ['graph_searches.c', 'graph_faults.c']
  programs += {'suite': 'navigate', 'source': files(source), 'more': files('atlas.c', 'reference.c')}
endforeach
programs += {'suite': 'navigate', 'source': files('waypoint_paths.c'), 'more': files('town.c', 'reference.c')}
programs += {'suite': 'navigate', 'source': files('waypoint_rules.c'), 'more': files('reference.c')}

foreach example : ['ferry', 'heist']
  source = files('../../../../docs/examples' / example + '.c')
  test(example, executable('example-' + example, source, dependencies: lamina_dep), suite: 'navigate')
endforeach
