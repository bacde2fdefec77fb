lamina_sources += files(
  'expression.c',
  'expression_parse.c',
  'expression_token.c',
  'search.c',
  'search_cache.c',
  'search_game.c',
  'search_transfer.c',
  'search_walk.c',
)
