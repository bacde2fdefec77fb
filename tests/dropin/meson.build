# .ci/packaging/dropin.sh holds the drop-in to this build. The scene includes "lamina.h", which here
# is the usual header.
test(
  'scene',
  executable(
    'scene',
    'scene.c',
    include_directories: include_directories('../../include/lamina'),
    dependencies: lamina_dep,
  ),
  suite: 'dropin',
)

test(
  'example',
  executable('example-lookout', '../../docs/examples/lookout.c', dependencies: lamina_dep),
  suite: 'dropin',
)

test('generator', find_program('generator.py'), args: cc.cmd_array(), suite: 'dropin', protocol: 'tap')
