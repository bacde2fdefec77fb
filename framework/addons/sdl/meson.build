lamina_sdl_dep = dependency('', required: false)
