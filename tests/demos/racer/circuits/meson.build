circuit_folder_dep = declare_dependency(
  compile_args: '-DCIRCUITS_FOLDER="@0@"'.format(
    meson.project_source_root() / 'demos/racer/data/circuits',
  ),
)

foreach name : ['layouts', 'circuit_files']
  programs += {
    'suite': 'racer',
    'source': files(name + '.c'),
    'more': files('inspect.c'),
    'needs': [racer_game_dep, circuit_folder_dep],
    'skip': racer_game_dep.found() ? '' : 'racer is disabled: ' + disabled['racer'],
  }
endforeach
