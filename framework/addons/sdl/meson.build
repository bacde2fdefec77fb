sdl_needs = []
sdl_lacks = []
foreach name, package : {
  'sdl2': 'libsdl2-dev',
  'SDL2_ttf': 'libsdl2-ttf-dev',
  'SDL2_image': 'libsdl2-image-dev',
}
  found = dependency(name, required: get_option('sdl'), include_type: 'system')
  sdl_needs += found
  if not found.found()
    sdl_lacks += package
  endif
endforeach

if sdl_lacks.length() > 0
  disabled += {'sdl': get_option('sdl').disabled() ? 'by option' : 'needs ' + ' '.join(sdl_lacks)}
  subdir_done()
endif

addon = {
  'about': 'A canvas for Lamina on SDL2',
  'sources': files(
    'camera.c',
    'canvas.c',
    'display.c',
    'fill.c',
    'fonts.c',
    'image.c',
    'input.c',
    'labels.c',
    'launch.c',
    'output.c',
    'sprite.c',
    'stroke.c',
    'text.c',
  ),
  'shares': sdl_needs,
}
