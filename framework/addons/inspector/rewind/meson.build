inspector_sources += files('store.c')
