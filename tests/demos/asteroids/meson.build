foreach source : files('gauntlet.c', 'arcade.c', 'saves.c')
  programs += {
    'suite': 'asteroids',
    'source': [source],
    'more': files('scene.c'),
    'needs': asteroids_game_dep,
    'skip': asteroids_game_dep.found() ? '' : 'asteroids ' + disabled['asteroids'],
  }
endforeach
