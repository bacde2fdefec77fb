subdir('shell')
subdir('asteroids')
subdir('platformer')
