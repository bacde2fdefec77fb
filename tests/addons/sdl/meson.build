foreach name : ['canvas', 'display', 'pictures']
  programs += {
    'suite': 'sdl',
    'source': files(name + '.c'),
    'needs': lamina_sdl_dep,
    'skip': lamina_sdl_dep.found() ? '' : 'the sdl add-on is disabled: ' + disabled['sdl'],
  }
endforeach
