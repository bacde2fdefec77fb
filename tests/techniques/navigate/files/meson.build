programs += {'suite': 'navigate', 'source': files('moving_ai.c')}
programs += comma_locale + {'suite': 'navigate', 'source': files('file_locale.c')}
