outing_dep = dependency('', required: false)
if platformer_match_dep.found()
  outing_needs = [platformer_match_dep, platformer_scene_needs]
  outing_dep = declare_dependency(
    link_with: static_library('platformer-outing', 'course.c', 'outing.c', dependencies: outing_needs),
    include_directories: '.',
    dependencies: outing_needs,
  )
endif

foreach name, more : {'fairness': {'suite': ['platformer', 'threads'], 'threaded': 'threads'}, 'skills': {}, 'wins': {'timeout': 300}}
  programs += {
    'suite': 'platformer',
    'source': files(name + '.c'),
    'needs': outing_dep,
    'skip': outing_dep.found() ? '' : 'platformer is disabled: ' + disabled['platformer'],
  } + more
endforeach
