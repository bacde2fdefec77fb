cli_sources = files(
  'cli.c',
  'crowd.c',
  'crowd_record.c',
  'crowd_table.c',
  'files.c',
  'fuzzy.c',
  'main.c',
  'path.c',
  'path_methods.c',
  'raceline.c',
  'terrain.c',
  'terrain_map.c',
  'train.c',
  'train_files.c',
  'train_report.c',
)
cli_needs = [lamina_dep]
cli_args = []
if lamina_data_dep.found()
  cli_sources += files('check.c', 'equip.c', 'graph.c', 'level.c', 'level_json.c')
  cli_needs += lamina_data_dep
  cli_args += '-DCLI_HAS_DATA'
  if lamina_lua_dep.found()
    cli_needs += lamina_lua_dep
    cli_args += '-DCLI_HAS_LUA'
  endif
endif
if lamina_sdl_dep.found()
  cli_sources += files('picture.c', 'raceline_picture.c', 'sheet.c', 'terrain_picture.c')
  cli_needs += lamina_sdl_dep
else
  cli_sources += files('picture_absent.c')
endif

# `lamina new` carries the starter's files within it, so it needs nothing else installed.
new_files = []
foreach name : [
  'data/guard.yaml', 'data/lamina-names.yaml', 'data/museum.tmx', 'data/practice.tmx',
  'data/thief.yaml', 'game.c', 'game.h', 'main.c', 'project/README.md', 'project/gitignore',
  'project/meson.build.in', 'suspicion.c', 'test.c', 'view.c',
]
  new_files += files('../../demos/starter' / name)
endforeach
cli_sources += files('new.c')
cli_sources += custom_target(
  input: new_files,
  output: 'new_files.c',
  command: [
    find_program('python3'),
    files('new_embed.py'),
    '@OUTPUT@',
    from_programs['libdir'] / 'pkgconfig',
    get_option('prefix') / get_option('libdir') / 'pkgconfig',
    '@INPUT@',
  ],
)

subdir('trials')
subdir('study')
if cli_has_trials
  cli_sources += files('match.c', 'match_table.c')
endif

lamina_tool = executable(
  'lamina',
  cli_sources,
  c_args: cli_args,
  dependencies: cli_needs,
  build_by_default: stands_alone,
  install: stands_alone,
  install_rpath: program_rpath,
)
meson.override_find_program('lamina', lamina_tool)
