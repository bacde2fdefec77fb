inspector_sources += files('why.c', 'words.c')
