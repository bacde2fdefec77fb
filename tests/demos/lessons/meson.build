programs += hosted_games['asteroids'] + {'suite': ['learn', 'asteroids'], 'source': files('pupils.c')}
