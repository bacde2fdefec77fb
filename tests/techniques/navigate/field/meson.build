foreach source : ['flow_costs.c', 'flow_life.c', 'flow_walks.c']
  programs += {'suite': 'navigate', 'source': files(source), 'more': files('land.c')}
endforeach
