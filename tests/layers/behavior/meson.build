foreach source : ['actions.c', 'fire.c', 'stack.c']
  programs += {'suite': 'behavior', 'source': files(source), 'more': files('scene.c')}
endforeach
foreach source : ['errands.c', 'steering.c']
  programs += {'suite': 'behavior', 'source': files(source), 'more': files('paddock.c')}
endforeach
foreach source, rig : {'soundness.c': 'scene.c', 'steering_soundness.c': 'paddock.c'}
  programs += {
    'suite': ['behavior', 'threads'],
    'source': files(source),
    'more': files(rig),
    'needs': declare_dependency(compile_args: '-DTEST_THREADS=@0@'.format(threads_dep.found() ? 4 : 1)),
  }
endforeach

test(
  'example-flock',
  executable('example-flock', '../../../docs/examples/flock.c', dependencies: lamina_dep),
  suite: 'behavior',
)
