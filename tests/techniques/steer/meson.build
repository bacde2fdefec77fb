programs += {'suite': 'steer', 'source': files('forecast.c'), 'sweeps': true}
programs += {'suite': 'steer', 'source': files('gunnery.c')}
programs += {'suite': 'steer', 'source': files('dodge.c')}
programs += {'suite': 'steer', 'source': files('intercept.c')}
programs += {'suite': 'steer', 'source': files('racecraft.c')}
programs += {'suite': 'steer', 'source': files('steering.c')}
programs += {'suite': 'steer', 'source': files('vehicles.c')}
foreach source : ['avoiding.c', 'flocking.c', 'following.c', 'stations.c']
  programs += {'suite': 'steer', 'source': files(source), 'more': files('traveller.c')}
endforeach
