cunit_dep = dependency('cunit', required: tests_option)
if not cunit_dep.found()
  disabled += {'tests': tests_option.disabled() ? 'by option' : 'needs libcunit1-dev'}
  subdir_done()
endif

# The tests' own code need not be fast, and builds in half the time without the optimiser's best.
# With a sanitizer's checks in it, it builds in a third of the time without the optimiser at all.
quick_build = get_option('optimization') in ['2', '3'] ? ['optimization=1'] : []
sweep_build = quick_build
if get_option('b_sanitize') != 'none'
  quick_build = ['optimization=0']
endif

subdir('support')

# Each folder appends to `programs`, one entry for each test program:
#   suite    the Meson suite, or a list whose first item names the program; 'threads' runs under TSan
#   source   the file with main()
#   more     optional: other sources
#   needs    optional: other dependencies
#   args, depends, env, timeout   optional: as for test()
#   threaded optional: a word in the names of the cases that use threads; TSan runs only those
#   sweeps   optional: true if the test's own code does most of the work; it is always optimised
#   skip     optional: why it cannot be built here; it is then reported as skipped
programs = []

foreach folder : [
  'base',
  'techniques/space',
  'techniques/navigate',
  'techniques/navigate/field',
  'techniques/navigate/files',
  'techniques/navigate/graph',
  'techniques/navigate/jumping',
  'techniques/navigate/line',
  'techniques/navigate/mesh',
  'techniques/navigate/terrain',
  'techniques/navigate/track',
  'techniques/steer',
  'techniques/steer/car',
  'techniques/steer/crowd',
  'techniques/steer/formation',
  'techniques/steer/racecraft',
  'techniques/decide',
  'techniques/learn/adapt',
  'techniques/learn/genetic',
  'techniques/learn/neural',
  'core',
  'layers/perception',
  'layers/tactics',
  'layers/location',
  'layers/strategy',
  'layers/behavior',
  'layers/motion',
  'layers/motion/car',
  'layers/motion/crowd',
  'layers/motion/jumping',
  'layers/motion/routing',
  'layers/motion/squad',
  'layers/animation',
  'stack',
  'dropin',
  'addons/bake',
  'addons/chipmunk',
  'addons/data',
  'addons/inspector',
  'addons/lua',
  'addons/nats',
  'addons/sdl',
  'cli',
  'demos/shell',
  'demos/asteroids',
  'demos/pilot',
  'demos/platformer',
  'demos/rts',
  'demos/racer',
  'demos/starter',
  'demos/causes',
  'demos/inspect',
  'demos/monitor',
  'demos/rewind',
  'demos/tune',
  'demos/lessons',
  'bench',
  'demos/window',
  'fuzz',
]
  subdir(folder)
endforeach

# These judge play over many whole games. They join the suite `long`, which only `.ci/run --deep`
# repeats under the sanitizers. The suite `causes` plays each game from end to end there.
long_programs = [
  'pilot-matches',
  'platformer-cunning',
  'racer-duels',
  'racer-mishaps',
  'racer-states',
  'racer-traits',
  'rts-attacking',
  'rts-fairness',
  'rts-general',
  'rts-partners',
]

compiled = []
foreach program : programs
  suites = []
  suites += program['suite']
  name = fs.stem(program['source'][0])
  if '@0@-@1@'.format(suites[0], name) in long_programs
    suites += 'long'
  endif
  if program.get('skip', '') != ''
    test(name, skipper, args: program['skip'], suite: suites, protocol: 'tap', verbose: true)
    continue
  endif
  variables = program.get('env', {})
  if get_option('b_sanitize') == 'thread' and program.has_key('threaded')
    variables += {'LAMINA_TEST': program['threaded']}
  endif
  needs = [harness_dep, program.get('needs', [])]

  # Programs with the same other sources and the same dependencies share those sources' objects.
  objects = []
  if program.get('more', []) != []
    recipe = [program['more'], needs]
    foreach earlier : compiled
      if earlier['recipe'] == recipe
        objects = earlier['objects']
      endif
    endforeach
    if objects == []
      more = static_library(
        'more-@0@-@1@'.format(suites[0], name),
        program['more'],
        dependencies: needs,
        override_options: quick_build,
        build_by_default: false,
      )
      objects = [more.extract_all_objects(recursive: false)]
      compiled += {'recipe': recipe, 'objects': objects}
    endif
  endif

  test(
    name,
    executable(
      'test-@0@-@1@'.format(suites[0], name),
      program['source'],
      objects: objects,
      dependencies: needs,
      override_options: program.get('sweeps', false) ? sweep_build : quick_build,
    ),
    args: program.get('args', []),
    depends: program.get('depends', []),
    env: variables,
    timeout: program.get('timeout', 120),
    suite: suites,
    protocol: 'tap',
    verbose: true,
  )
endforeach
