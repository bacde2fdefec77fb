# Each folder adds its programs to the suite rts.
subdir('rules')
subdir('units')
subdir('sparring')
subdir('fairness')
subdir('general')
subdir('army')
subdir('balance')
subdir('view')
