lamina_sources += files(
  'animation.c',
  'channels.c',
  'clips.c',
  'form.c',
  'playback.c',
  'retire.c',
  'select.c',
  'sheet.c',
)
