outing_dep = dependency('', required: false)
if platformer_match_dep.found()
  outing_needs = [platformer_match_dep, platformer_scene_needs]
  outing_dep = declare_dependency(
    link_with: static_library('platformer-outing', 'course.c', 'outing.c', dependencies: outing_needs),
    include_directories: '.',
    dependencies: outing_needs,
  )
endif
