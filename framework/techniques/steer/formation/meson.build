lamina_sources += files(
  'assign.c',
  'deal.c',
  'march.c',
  'pace.c',
  'room.c',
  'shapes.c',
  'slots.c',
  'tables.c',
  'way.c',
)
