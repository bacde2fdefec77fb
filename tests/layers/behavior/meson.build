foreach source : ['actions.c', 'fire.c', 'stack.c']
  programs += {'suite': 'behavior', 'source': files(source), 'more': files('scene.c')}
endforeach
programs += {
  'suite': ['behavior', 'threads'],
  'source': files('soundness.c'),
  'more': files('scene.c'),
  'needs': declare_dependency(compile_args: '-DTEST_THREADS=@0@'.format(threads_dep.found() ? 4 : 1)),
}
