subdir('chipmunk')
subdir('data')
subdir('sdl')
