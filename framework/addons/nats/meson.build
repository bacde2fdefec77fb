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

addon = {
  'about': 'Carries Lamina\'s bus and trials between processes, over NATS',
  'sources': nats_sources,
  'args': ['-D_POSIX_C_SOURCE=200809L'],
  'uses': [libnats_dep, nats_json_dep, nats_threads_dep],
}
