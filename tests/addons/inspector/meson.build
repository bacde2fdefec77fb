# Each folder adds its programs to the suite inspector.
subdir('words')
subdir('stack')
subdir('monitor')
subdir('knobs')
subdir('rewind')
subdir('panel')
