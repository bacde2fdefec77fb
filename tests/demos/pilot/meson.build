foreach name, suites : {
  'skills': 'pilot',
  'seat': 'pilot',
  'saucers': 'pilot',
  'matches': ['pilot', 'threads'],
}
  programs += {
    'suite': suites,
    'source': files(name + '.c'),
    'more': files('flight.c', '../asteroids/scene.c'),
    'needs': asteroids_ai_dep,
    'skip': asteroids_ai_dep.found() ? '' : 'asteroids is disabled: ' + disabled['asteroids'],
  }
endforeach
