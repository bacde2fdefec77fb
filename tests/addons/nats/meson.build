bridge_test = nats_test + {'more': files('ends.c')}
programs += bridge_test + {'source': files('bridge.c')}
programs += bridge_test + {'source': files('wire.c')}
programs += bridge_test + {'source': files('server.c'), 'suite': ['nats', 'threads']}

openssl = find_program('openssl', required: false)
if nats_skip == '' and openssl.found()
  test(
    'examples',
    find_program('python3'),
    args: [
      '-B',
      files('examples.py'),
      executable('example-remote', '../../../docs/examples/remote.c', dependencies: lamina_nats_dep),
      meson.project_source_root(),
      openssl.full_path(),
    ],
    env: nats_env,
    suite: 'nats',
    protocol: 'tap',
    timeout: 120,
    verbose: true,
  )
else
  programs += {
    'suite': 'nats',
    'source': files('examples.py'),
    'skip': nats_skip != '' ? nats_skip : 'needs the package openssl',
  }
endif
