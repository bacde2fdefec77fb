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

lua_args = []
if cc.has_header_symbol('locale.h', 'uselocale', args: '-D_POSIX_C_SOURCE=200809L')
  lua_args += ['-D_POSIX_C_SOURCE=200809L', '-DLAMI_HAS_USELOCALE']
endif

addon = {
  'about': 'Sandboxed Lua 5.4 scripts for Lamina agents',
  'sources': files(
    'action.c',
    'basics.c',
    'bind.c',
    'call.c',
    'chunk.c',
    'console.c',
    'console_facts.c',
    'console_window.c',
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
  'args': lua_args,
  'uses': [lua_dep],
}
