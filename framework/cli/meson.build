cli_sources = files(
  'cli.c',
  'fuzzy.c',
  'main.c',
)
cli_needs = [lamina_dep]
cli_args = []
if lamina_data_dep.found()
  cli_sources += files('check.c', 'equip.c', 'graph.c')
  cli_needs += lamina_data_dep
  cli_args += '-DCLI_HAS_DATA'
  if is_variable('lamina_lua_dep') and lamina_lua_dep.found()
    cli_needs += lamina_lua_dep
    cli_args += '-DCLI_HAS_LUA'
  endif
endif

lamina_tool = executable(
  'lamina',
  cli_sources,
  c_args: cli_args,
  dependencies: cli_needs,
  install: true,
)
meson.override_find_program('lamina', lamina_tool)
