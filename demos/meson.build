subdir('shell')
subdir('asteroids')
