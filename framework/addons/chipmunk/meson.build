chipmunk_dep = cc.find_library(
  'chipmunk',
  has_headers: 'chipmunk/chipmunk.h',
  required: get_option('chipmunk'),
)
if not chipmunk_dep.found()
  disabled += {
    'chipmunk': get_option('chipmunk').disabled() ? 'by option' : 'needs libchipmunk-dev',
  }
  subdir_done()
endif

addon = {
  'about': 'Links Lamina to a Chipmunk2D space',
  'sources': files('bodies.c', 'contacts.c', 'faces.c', 'link.c', 'walls.c'),
  'shares': [chipmunk_dep],
}
