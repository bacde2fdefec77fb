asteroids_scratch_dep = declare_dependency(
  compile_args: [
    '-DSCRATCH_FOLDER="@0@"'.format(meson.current_build_dir()),
    '-DDATA_FOLDER="@0@"'.format(meson.project_source_root() / 'demos/asteroids/data'),
  ],
)

foreach name, needs : {
  'gauntlet': asteroids_game_dep,
  'arcade': asteroids_game_dep,
  'saves': asteroids_game_dep,
  'match': asteroids_match_dep,
  'reloads': asteroids_match_dep,
}
  programs += {
    'suite': 'asteroids',
    'source': files(name + '.c'),
    'more': files('scene.c'),
    'needs': [needs, asteroids_scratch_dep],
    'skip': needs.found() ? '' : 'asteroids is disabled: ' + disabled['asteroids'],
  }
endforeach
