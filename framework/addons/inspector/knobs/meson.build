inspector_sources += files('bank.c', 'overrides.c', 'page_console.c', 'page_tune.c', 'tracks.c', 'typing.c')
