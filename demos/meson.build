subdir('shell')
subdir('asteroids')
subdir('platformer')
subdir('rts')
