# Staged races with no minds, for any of the racer's tests.
racer_scene_dep = declare_dependency(
  compile_args: '-DSCENE_DATA_FOLDER="@0@"'.format(meson.project_source_root() / 'demos/racer/data'),
  dependencies: racer_game_dep,
)

programs += {
  'suite': 'racer',
  'source': files('rules.c'),
  'more': files('files.c', 'handling.c', 'impacts.c', 'order.c', 'saves.c', 'scene.c'),
  'needs': [racer_scene_dep],
  'skip': racer_game_dep.found() ? '' : 'the racer is disabled: ' + disabled['racer'],
}
