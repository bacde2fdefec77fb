lamina_sources += files(
  'car.c',
  'dodging.c',
  'draw.c',
  'form.c',
  'goal.c',
  'lookahead.c',
  'motion.c',
  'outline.c',
  'progress.c',
  'stand_in.c',
  'update.c',
  'vehicles.c',
  'walk.c',
)

subdir('crowd')
subdir('jumping')
subdir('routing')
subdir('squad')
