if racer_ai_dep.found()
  benchmarks += {
    'racer': {
      'sources': files('racer.c', 'race.c'),
      'args': '-DRACER_DATA_FOLDER="@0@"'.format(meson.project_source_root() / 'demos/racer/data'),
      'needs': racer_ai_dep,
    },
  }
endif
