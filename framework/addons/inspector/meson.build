if get_option('inspector').disabled()
  disabled += {'inspector': 'by option'}
  subdir_done()
endif

inspector_sources = []
subdir('words')
subdir('stack')
subdir('monitor')
subdir('knobs')
subdir('rewind')
subdir('panel')

addon = {
  'about': 'Shows what Lamina agents know and do, and why',
  'sources': inspector_sources,
}
