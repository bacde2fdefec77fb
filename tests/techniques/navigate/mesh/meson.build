programs += {
  'suite': 'navigate',
  'source': files('mesh_worlds.c'),
  'more': files('sight_graph.c'),
}
programs += {'suite': 'navigate', 'source': files('mesh_upkeep.c')}
