lamina_sources += files('animation.c', 'channels.c', 'clips.c', 'playback.c', 'select.c')
