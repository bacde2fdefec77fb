lamina_chipmunk_dep = dependency('', required: false)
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

lamina_chipmunk = library(
  'lamina-chipmunk',
  files('bodies.c', 'contacts.c', 'faces.c', 'link.c', 'walls.c'),
  c_args: '-DLAM_BUILDING',
  include_directories: public_include,
  link_with: lamina,
  dependencies: [chipmunk_dep, math_dep],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)

# Its objects are linked in place of its static library, which would bring the shared liblamina.
if get_option('default_library') == 'both'
  lamina_chipmunk_linked = static_library(
    'lamina-chipmunk-objects',
    objects: lamina_chipmunk.extract_all_objects(recursive: true),
  )
else
  lamina_chipmunk_linked = lamina_chipmunk
endif
lamina_chipmunk_dep = declare_dependency(
  link_with: lamina_chipmunk_linked,
  dependencies: [lamina_dep, chipmunk_dep],
)
meson.override_dependency('lamina-chipmunk', lamina_chipmunk_dep)

pkgconfig.generate(
  lamina_chipmunk,
  description: 'Links Lamina to a Chipmunk2D space',
  requires: lamina,
  libraries: chipmunk_dep,
)
