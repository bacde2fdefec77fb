foreach name, suites : {
  'skills': 'pilot',
  'brains': 'pilot',
  'seat': 'pilot',
  'saucers': 'pilot',
  'matches': 'pilot',
  'threads': ['pilot', 'threads'],
}
  skip = name == 'threads' and not threads_dep.found() ? 'this build has no threads' : ''
  programs += {
    'suite': suites,
    'source': files(name + '.c'),
    'more': files('flight.c', '../asteroids/scene.c'),
    'needs': [asteroids_ai_dep, asteroids_scratch_dep],
    'skip': asteroids_ai_dep.found() ? skip : 'asteroids is disabled: ' + disabled['asteroids'],
  }
endforeach

# It takes only these three files of the demo, and needs neither SDL nor Chipmunk.
if lamina_data_dep.found() and 'yaml' not in disabled
  pilot_folder = '../../../demos/asteroids/'
  icebreaker = executable(
    'example-icebreaker',
    '../../../docs/examples/icebreaker.c',
    pilot_folder + 'ai/foresight.c',
    pilot_folder + 'ai/gunner.c',
    pilot_folder + 'ai/pilot.c',
    include_directories: pilot_folder + 'ai',
    dependencies: lamina_data_dep,
  )
  test(
    'example-icebreaker',
    icebreaker,
    args: files(pilot_folder + 'data/pilots/layered.yaml'),
    suite: 'pilot',
  )
endif
