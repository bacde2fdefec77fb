subdir('chipmunk')
subdir('data')
subdir('lua')
subdir('sdl')
