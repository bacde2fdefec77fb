lamina_nats_dep = dependency('', required: false)
