programs += {'suite': 'motion', 'source': files('cars.c')}
