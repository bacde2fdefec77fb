lamina_sources += files('assess.c', 'claims.c', 'clear.c', 'draw.c', 'place.c', 'plan.c', 'tables.c', 'wrecks.c')
