racer_circuit_sources = files('layout.c', 'load.c', 'rounding.c', 'surface.c')
