lamina_sources += files(
  'expression.c',
  'expression_parse.c',
  'expression_token.c',
)
