lamina_sources += files(
  'animation.c',
  'channels.c',
  'clips.c',
  'form.c',
  'playback.c',
  'select.c',
)
