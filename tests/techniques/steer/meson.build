programs += {'suite': 'steer', 'source': files('forecast.c')}
programs += {'suite': 'steer', 'source': files('gunnery.c')}
programs += {'suite': 'steer', 'source': files('dodge.c')}
