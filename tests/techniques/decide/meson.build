programs += {'suite': 'decide', 'source': files('expression.c')}
