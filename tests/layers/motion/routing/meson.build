programs += {'suite': 'motion', 'source': files('ways.c'), 'more': files('yard.c')}
