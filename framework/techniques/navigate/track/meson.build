lamina_sources += files('build.c', 'crossings.c', 'locate.c', 'margin.c', 'read.c', 'ribs.c',
                        'rounding.c')
