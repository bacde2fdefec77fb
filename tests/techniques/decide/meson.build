programs += {'suite': 'decide', 'source': files('expression.c')}
programs += {'suite': 'decide', 'source': files('search.c'), 'more': files('search_games.c')}
programs += {'suite': 'decide', 'source': files('search_saves.c'), 'more': files('search_games.c')}
programs += {'suite': 'decide', 'source': files('search_faults.c'), 'more': files('search_games.c')}
programs += {'suite': 'decide', 'source': files('connect4.c'), 'needs': connect4_dep}
