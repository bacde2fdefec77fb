lamina_bake_dep = dependency('', required: false)
