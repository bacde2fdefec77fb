lamina_nats_dep = dependency('', required: false)
libnats_dep = dependency('libnats', include_type: 'system', required: get_option('nats'))
nats_json_dep = dependency('jansson', version: '>= 2.11', required: get_option('nats'))
nats_threads_dep = dependency('threads', required: get_option('nats'))
if not (libnats_dep.found() and nats_json_dep.found() and nats_threads_dep.found())
  disabled += {
    'nats': get_option('nats').disabled() ? 'by option' : 'needs libnats-dev libjansson-dev',
  }
  subdir_done()
endif

nats_sources = files('connection.c', 'url.c', 'waiting.c')
nats_sources += files(
  'bridge/bridge.c',
  'bridge/carrier.c',
  'bridge/gate.c',
  'bridge/item.c',
  'bridge/json.c',
  'bridge/mailbag.c',
  'bridge/payload.c',
  'bridge/receive.c',
  'bridge/record.c',
  'bridge/roll.c',
  'bridge/routes.c',
  'bridge/send.c',
  'queue/depot.c',
  'queue/owner.c',
  'queue/roster.c',
  'queue/wire.c',
  'queue/worker.c',
)

lamina_nats = library(
  'lamina-nats',
  nats_sources,
  c_args: ['-DLAM_BUILDING', '-D_POSIX_C_SOURCE=200809L'],
  include_directories: public_include,
  implicit_include_directories: false,
  link_with: lamina,
  dependencies: [libnats_dep, nats_json_dep, nats_threads_dep, math_dep],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)

# Its objects are linked in place of its static library, which would bring the shared liblamina.
if get_option('default_library') == 'both'
  lamina_nats_linked = static_library(
    'lamina-nats-objects',
    objects: lamina_nats.extract_all_objects(recursive: true),
  )
else
  lamina_nats_linked = lamina_nats
endif
lamina_nats_dep = declare_dependency(
  link_with: lamina_nats_linked,
  dependencies: [
    lamina_dep,
    libnats_dep.partial_dependency(link_args: true, links: true),
    nats_json_dep,
    nats_threads_dep,
  ],
)
meson.override_dependency('lamina-nats', lamina_nats_dep)

pkgconfig.generate(
  lamina_nats,
  description: 'Carries Lamina\'s bus and trials between processes, over NATS',
  requires: lamina,
)
