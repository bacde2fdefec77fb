lamina_sources += files('draw.c', 'goal.c', 'motion.c', 'progress.c', 'update.c', 'vehicles.c')
