inspector_sources += files('bar.c', 'store.c')
