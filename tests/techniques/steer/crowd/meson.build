programs += {'suite': 'crowd', 'source': files('alone.c')}
