inspector_sources += files()
