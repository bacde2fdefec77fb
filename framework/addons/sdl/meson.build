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
  lamina_sdl_dep = dependency('', required: false)
  subdir_done()
endif

lamina_sdl = library(
  'lamina-sdl',
  files(
    'camera.c',
    'canvas.c',
    'fill.c',
    'fonts.c',
    'image.c',
    'input.c',
    'labels.c',
    'output.c',
    'sprite.c',
    'stroke.c',
    'text.c',
  ),
  c_args: '-DLAM_BUILDING',
  include_directories: public_include,
  link_with: lamina,
  dependencies: [sdl_needs, math_dep],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)

# Its objects are linked in place of its static library, which would bring the shared liblamina.
if get_option('default_library') == 'both'
  lamina_sdl_linked = static_library(
    'lamina-sdl-objects',
    objects: lamina_sdl.extract_all_objects(recursive: true),
  )
else
  lamina_sdl_linked = lamina_sdl
endif
lamina_sdl_dep = declare_dependency(
  link_with: lamina_sdl_linked,
  dependencies: [lamina_dep, sdl_needs],
)
meson.override_dependency('lamina-sdl', lamina_sdl_dep)

pkgconfig.generate(lamina_sdl, description: 'A canvas for Lamina on SDL2', requires: lamina)
