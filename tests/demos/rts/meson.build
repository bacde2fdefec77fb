# Each folder adds its programs to the suite rts.
subdir('rules')
subdir('sparring')
