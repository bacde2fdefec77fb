# Each folder adds its programs to the suite racer.
subdir('circuits')
subdir('rules')
subdir('drivers')
subdir('craft')
subdir('view')
