foreach source : ['flow_costs.c', 'flow_life.c', 'flow_walks.c', 'touch.c']
  programs += {'suite': 'navigate', 'source': files(source), 'more': files('land.c')}
endforeach

test(
  'evacuate',
  executable('example-evacuate', '../../../../docs/examples/evacuate.c', dependencies: lamina_dep),
  suite: 'navigate',
)
