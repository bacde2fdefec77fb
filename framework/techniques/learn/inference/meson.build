lamina_sources += files('inference.c', 'task.c')
