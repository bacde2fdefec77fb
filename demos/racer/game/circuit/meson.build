racer_circuit_sources = files(
  'barriers.c',
  'bridges.c',
  'kerbs.c',
  'layout.c',
  'load.c',
  'pits.c',
  'surface.c',
)
