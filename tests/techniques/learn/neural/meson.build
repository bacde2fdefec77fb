foreach source : ['networks.c', 'training.c']
  programs += {'suite': 'learn', 'source': files(source)}
endforeach

foreach example : ['gunner', 'lander']
  source = files('../../../../docs/examples' / example + '.c')
  test(example, executable('example-' + example, source, dependencies: lamina_dep), suite: 'learn')
endforeach
