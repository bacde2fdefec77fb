# scene.h stages a bare game. The other folders use it too, as "rules/scene.h".
rts_scene_dep = dependency('', required: false)
if rts_game_dep.found()
  rts_scene_needs = [
    rts_game_dep,
    declare_dependency(
      include_directories: include_directories('..'),
      compile_args: '-DDATA_FOLDER="@0@"'.format(meson.project_source_root() / 'demos/rts/data'),
    ),
  ]
  rts_scene_dep = declare_dependency(
    link_with: static_library('rts-scene', 'scene.c', dependencies: [harness_dep, rts_scene_needs]),
    dependencies: rts_scene_needs,
  )
endif

foreach name, more : {
  'rules': files('commands.c', 'combat.c', 'labour.c'),
  'state': files('files.c', 'saves.c'),
}
  programs += {
    'suite': 'rts',
    'source': files(name + '.c'),
    'more': more + files('puppets.c'),
    'needs': rts_scene_dep,
    'skip': rts_scene_dep.found() ? '' : 'rts is disabled: ' + disabled['rts'],
  }
endforeach
