lamina_chipmunk_dep = dependency('', required: false)
chipmunk_dep = cc.find_library(
  'chipmunk',
  has_headers: 'chipmunk/chipmunk.h',
  required: get_option('chipmunk'),
)
