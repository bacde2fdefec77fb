inspector_sources += files('monitor.c')
