lamina_chipmunk_dep = dependency('', required: false)
