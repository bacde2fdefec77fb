foreach source : ['operators.c', 'search.c']
  programs += {'suite': 'learn', 'source': files(source)}
endforeach

test(
  'watch_round',
  executable('example-watch-round', '../../../../docs/examples/watch_round.c', dependencies: lamina_dep),
  suite: 'learn',
)
