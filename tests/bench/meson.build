# `tests/run bench NAME` builds and runs bench-NAME.
if town_dep.found() and lamina_sdl_dep.found()
  town_program = executable(
    'bench-town',
    files('town/picture.c', 'town/window.c'),
    dependencies: [town_dep, lamina_sdl_dep],
  )
endif
executable('bench-places', 'places.c', dependencies: lamina_dep)
executable('bench-sleep', 'sleep.c', dependencies: lamina_dep)
executable('bench-maps', 'maps.c', dependencies: lamina_dep)
executable('bench-flow', 'flow.c', 'paths/paths_maps.c', dependencies: lamina_dep)
if racer_match_dep.found()
  executable('bench-race-frames', 'race_frames.c', dependencies: [racer_match_dep, racer_stage_dep])
endif

bench_decide_sources = files('decide.c', 'decide_soldier.c', 'decide_tree.c')
bench_decide_sources += files('decide_fuzzy.c')
bench_decide_args = ['-DBENCH_FOLDER="@0@"'.format(meson.current_source_dir())]

# Without the peer, or a C++ compiler for it, the benchmark times Lamina alone.
fuzzylite_dep = dependency('fuzzylite', required: false)
if fuzzylite_dep.found() and add_languages('cpp', required: false, native: false)
  bench_decide_sources += files('decide_fuzzylite.cpp')
  bench_decide_args += '-DBENCH_HAS_FUZZYLITE'
else
  fuzzylite_dep = []
endif

executable(
  'bench-decide',
  bench_decide_sources,
  c_args: bench_decide_args,
  dependencies: [lamina_dep, fuzzylite_dep],
)

# Each of these folders adds its benchmark's `sources`, `needs` and `args`, under its name.
benchmarks = {}
subdir('bus')
subdir('crowd')
subdir('influence')
subdir('learn')
subdir('meshes')
subdir('paths')
subdir('platformer')
subdir('raceline')
subdir('racer')
subdir('rts')
subdir('stack')
subdir('waypoints')
foreach name, parts : benchmarks
  executable(
    'bench-' + name,
    parts['sources'],
    c_args: parts.get('args', []),
    dependencies: [lamina_dep, parts.get('needs', [])],
    override_options: get_option('b_sanitize') == 'none' ? [] : quick_build,
  )
endforeach
