subdir('chipmunk')
subdir('sdl')
