# check.sh holds the drop-in's builds to this one's hash. The scene includes "lamina.h", which here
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
