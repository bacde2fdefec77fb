lamina_lua_dep = dependency('', required: false)
lua_dep = dependency(
  'lua5.4',
  'lua-5.4',
  'lua54',
  'lua',
  version: ['>= 5.4.3', '< 5.5'],
  include_type: 'system',
  required: get_option('lua'),
)
if not lua_dep.found()
  disabled += {'lua': get_option('lua').disabled() ? 'by option' : 'needs liblua5.4-dev'}
  subdir_done()
endif

lua_args = ['-DLAM_BUILDING']
if cc.has_header_symbol('locale.h', 'uselocale', args: '-D_POSIX_C_SOURCE=200809L')
  lua_args += ['-D_POSIX_C_SOURCE=200809L', '-DLAMI_HAS_USELOCALE']
endif

lamina_lua = library(
  'lamina-lua',
  files(
    'action.c',
    'basics.c',
    'bind.c',
    'call.c',
    'chunk.c',
    'console.c',
    'console_world.c',
    'deeds.c',
    'facts.c',
    'format.c',
    'host.c',
    'library.c',
    'maths.c',
    'records.c',
    'sandbox.c',
    'script.c',
    'senses.c',
    'source.c',
    'steering.c',
    'survey.c',
    'survey_commas.c',
    'survey_names.c',
    'tables.c',
    'task.c',
    'texts.c',
    'value.c',
    'vectors.c',
    'waits.c',
  ),
  c_args: lua_args,
  include_directories: public_include,
  implicit_include_directories: false,
  link_with: lamina,
  dependencies: [lua_dep, math_dep],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)

# Its objects are linked in place of its static library, which would bring the shared liblamina.
if get_option('default_library') == 'both'
  lamina_lua_linked = static_library(
    'lamina-lua-objects',
    objects: lamina_lua.extract_all_objects(recursive: true),
  )
else
  lamina_lua_linked = lamina_lua
endif
lamina_lua_dep = declare_dependency(
  link_with: lamina_lua_linked,
  dependencies: [lamina_dep, lua_dep.partial_dependency(link_args: true, links: true)],
)
meson.override_dependency('lamina-lua', lamina_lua_dep)

pkgconfig.generate(
  lamina_lua,
  description: 'Sandboxed Lua 5.4 scripts for Lamina agents',
  requires: lamina,
)
