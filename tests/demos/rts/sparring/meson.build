bout_dep = dependency('', required: false)
if rts_match_dep.found()
  bout_dep = declare_dependency(
    link_with: static_library('rts-bout', 'bout.c', dependencies: rts_match_dep),
    include_directories: '.',
    dependencies: rts_match_dep,
  )
endif
