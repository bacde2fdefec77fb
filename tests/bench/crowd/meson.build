bench_crowd = {'sources': files('crowd.c', 'ours.c')}

# Without the peer, or a C++ compiler for it, the benchmark times Lamina alone.
detour_needs = []
detour_is_here = add_languages('cpp', required: false, native: false)
if detour_is_here
  foreach name : ['Detour', 'DetourCrowd']
    found = meson.get_compiler('cpp').find_library(
      name,
      has_headers: 'recastnavigation/DetourCrowd.h',
      required: false,
    )
    detour_needs += found
    detour_is_here = detour_is_here and found.found()
  endforeach
endif
if detour_is_here
  bench_crowd += {
    'sources': bench_crowd['sources'] + files('detour.cpp'),
    'needs': detour_needs,
    'args': ['-DBENCH_HAS_DETOUR'],
  }
endif
benchmarks += {'crowd': bench_crowd}
