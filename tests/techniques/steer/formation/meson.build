programs += {'suite': 'formation', 'source': files('shapes.c')}
programs += {'suite': 'formation', 'source': files('marching.c'), 'more': files('parade.c')}
programs += {'suite': 'formation', 'source': files('keeping.c'), 'more': files('parade.c')}
