lamina_sources += files('terrain.c', 'edit.c', 'passage.c', 'lanes.c', 'regions.c')
lamina_sources += files('lore.c', 'nearest.c', 'nodes.c', 'sight.c')
lamina_sources += files('finder.c', 'a_star.c', 'jump.c', 'tariff.c', 'trace.c')
lamina_sources += files('smooth.c', 'taut.c', 'corners.c')
