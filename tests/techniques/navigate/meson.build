programs += {'suite': 'navigate', 'source': files('pathfinder.c')}
programs += {'suite': 'navigate', 'source': files('queue.c'), 'more': files('maze.c')}
