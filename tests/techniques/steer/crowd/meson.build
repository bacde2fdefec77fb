programs += {'suite': 'crowd', 'source': files('abreast.c')}
programs += {'suite': 'crowd', 'source': files('alone.c')}

# The same golden hash, from the plain loops that other processors get.
test(
  'plain_loops',
  executable(
    'test-crowd-plain_loops',
    'alone.c',
    crowd_sources,
    c_args: ['-DLAM_NO_VECTORS', '-DLAM_BUILDING'],
    dependencies: harness_dep,
  ),
  env: {'LAMINA_TEST': 'every'},
  suite: 'crowd',
  protocol: 'tap',
  verbose: true,
)
