racer_stage_dep = declare_dependency(
  compile_args: '-DRACER_DATA_FOLDER="@0@"'.format(meson.project_source_root() / 'demos/racer/data'),
  include_directories: include_directories('.'),
)
racer_stage_sources = files('stage.c')

foreach name : ['states', 'traits', 'pits', 'seat', 'upkeep', 'mishaps']
  programs += {
    'suite': name == 'upkeep' ? ['racer', 'threads'] : 'racer',
    'threaded': 'threads',
    'source': files(name + '.c'),
    'more': racer_stage_sources,
    'needs': [racer_ai_dep, racer_stage_dep],
    'skip': racer_ai_dep.found() ? '' : 'racer is disabled: ' + disabled['racer'],
  }
endforeach
