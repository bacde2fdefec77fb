# docs/fuzzing.md. Every build runs the seeds and the stored inputs; one with clang's sanitizers has
# libFuzzer, and fuzzes too.
fuzz_args = ['-DSOURCE_ROOT="@0@"'.format(meson.project_source_root())]
fuzz_needs = [harness_dep]
fuzz_options = []
fuzz_sources = files('fuzz.c')
if cc.get_id() == 'clang' and get_option('b_sanitize').contains('address')
  runtimes = run_command(cc.cmd_array(), '-print-runtime-dir', check: false).stdout().strip()
  foreach ending : ['-' + host_machine.cpu_family(), '', '_osx']
    driver = runtimes / 'libclang_rt.fuzzer_no_main' + ending + '.a'
    if fuzz_options == [] and import('fs').is_file(driver)
      fuzz_options = ['--libfuzzer']
      fuzz_args += '-DHAS_LIBFUZZER'
      fuzz_needs += declare_dependency(
        compile_args: '-fsanitize=fuzzer-no-link',
        link_args: [driver, host_machine.system() == 'darwin' ? '-lc++' : '-lstdc++'],
        dependencies: dependency('threads'),
      )
    endif
  endforeach
  if fuzz_options != []
    fuzz_sources += files('mutate.c')
  else
    programs += {'suite': 'fuzz', 'source': files('fuzz.c'), 'skip': 'needs libclang-rt-dev'}
  endif
endif
fuzz_common = static_library(
  'fuzz',
  fuzz_sources,
  c_args: fuzz_args,
  dependencies: fuzz_needs,
  override_options: quick_build,
)

fuzzers = {}
fuzz_lacks = []
foreach part : ['yaml', 'json', 'xml', 'lua', 'inspector', 'nats', 'lamina tune, match and work']
  if part in disabled
    fuzz_lacks += part
  endif
endforeach
if fuzz_lacks != []
  programs += {
    'suite': 'fuzz',
    'source': files('library.c'),
    'skip': 'needs ' + '; '.join(fuzz_lacks),
  }
else
  fuzzers += {
    'library': {
      'sources': files(
        'library.c',
        'saves.c',
        'studies.c',
        'texts.c',
        'wires.c',
        'worlds.c',
        '../addons/nats/ends.c',
        # The add-on does not export these.
        '../../framework/addons/nats/queue/wire.c',
        '../../framework/addons/nats/url.c',
        '../../framework/cli/cli.c',
        '../../framework/cli/files.c',
      ),
      'needs': [
        town_dep,
        cli_study_dep,
        cli_trials_dep,
        lamina_inspector_dep,
        lamina_lua_dep,
        lamina_nats_dep,
      ],
    },
  }
endif

# The games have names in common, so each has a program of its own.
fuzz_games = []
foreach game, hosted : hosted_games
  if hosted['skip'] == ''
    if fuzz_games.length() == 0
      fuzz_games += static_library(
        'fuzz-games',
        'games.c',
        dependencies: [fuzz_needs, shell_dep],
        override_options: quick_build,
      )
    endif
    fuzzers += {
      game: {'sources': [], 'needs': [declare_dependency(link_whole: fuzz_games), hosted['needs']]},
    }
  endif
endforeach

foreach name, fuzzer : fuzzers
  fuzz_program = executable(
    'fuzz-' + name,
    fuzzer['sources'],
    link_whole: fuzz_common, # libFuzzer's reference to the mutator is weak
    dependencies: [fuzzer['needs'], fuzz_needs],
    override_options: quick_build,
  )
  # These targets make a match for each input, which under the sanitizers takes seconds.
  parts = {name: []}
  if name in ['platformer', 'racer', 'rts']
    parts = {
      name: ['*-state', '*-options'],
      name + '-matches': ['*-file', '*-recording', '*-change', '*-memory'],
    }
  endif
  foreach part, patterns : parts
    test(
      part,
      find_program('python3'),
      args: ['-B', files('run'), fuzz_options, '--test', fuzz_program, patterns],
      suite: part == name ? 'fuzz' : ['fuzz', 'long'],
      protocol: 'tap',
      timeout: 300,
      verbose: true,
    )
  endforeach
endforeach
