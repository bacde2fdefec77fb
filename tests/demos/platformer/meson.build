platformer_scene_dep = dependency('', required: false)
if platformer_game_dep.found()
  platformer_scene_needs = [
    platformer_game_dep,
    declare_dependency(
      compile_args: [
        '-DSCRATCH_FOLDER="@0@"'.format(meson.current_build_dir()),
        '-DDATA_FOLDER="@0@"'.format(meson.project_source_root() / 'demos/platformer/data'),
      ],
    ),
  ]
  platformer_scene_dep = declare_dependency(
    link_with: static_library(
      'platformer-scene',
      'scene.c',
      dependencies: [harness_dep, platformer_scene_needs],
    ),
    dependencies: platformer_scene_needs,
  )
endif

# Each program, and what it needs beside scene.h: the game's, the AI's or the match's library.
foreach name, needs : {
  'camera': platformer_game_dep,
  'levels': platformer_game_dep,
  'moves': platformer_game_dep,
  'rules': platformer_game_dep,
  'course': platformer_game_dep,
  'props': platformer_game_dep,
  'saves': platformer_game_dep,
}
  programs += {
    'suite': 'platformer',
    'source': files(name + '.c'),
    'needs': [platformer_scene_dep, needs],
    'skip': needs.found() ? '' : 'platformer is disabled: ' + disabled['platformer'],
  }
endforeach

if is_variable('platformer_program')
  test(
    'program',
    python,
    args: ['-B', files('program.py'), platformer_program, meson.project_source_root()],
    suite: 'platformer',
    protocol: 'tap',
    timeout: 300,
    verbose: true,
  )
else
  programs += {
    'suite': 'platformer',
    'source': files('program.py'),
    'skip': 'platformer is disabled: ' + disabled['platformer'],
  }
endif
subdir('bot')

foreach name : ['cunning', 'foes', 'legs', 'looks', 'places', 'view']
  programs += {
    'suite': 'platformer',
    'source': files(name + '.c'),
    'more': name == 'legs' ? jump_replay : [],
    'needs': outing_dep,
    'skip': outing_dep.found() ? '' : 'platformer is disabled: ' + disabled['platformer'],
  }
endforeach
