inspector_sources += files(
  'chain.c',
  'deeds_signals.c',
  'letters.c',
  'phrase.c',
  'telling.c',
  'why.c',
  'why_not.c',
  'why_not_parts.c',
  'words.c',
)
