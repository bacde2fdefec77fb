programs += {'suite': ['motion', 'threads'], 'source': files('cars.c'), 'threaded': 'threads'}
