# How the game is built within Lamina's own tree. `lamina new` writes project/meson.build instead.
if demos_option.disabled() or not lamina_sdl_dep.found() or 'yaml' in disabled or 'xml' in disabled
  demos_option.require(false, error_message: 'starter needs the options sdl, yaml and xml')
  disabled += {'starter': demos_option.disabled() ? 'by option' : 'needs sdl, yaml and xml'}
  subdir_done()
endif

starter_dep = declare_dependency(
  link_with: static_library(
    'starter',
    files('game.c', 'suspicion.c', 'view.c'),
    dependencies: [lamina_data_dep, lamina_sdl_dep],
  ),
  include_directories: include_directories('..'),
  compile_args: '-DDATA="@0@"'.format(meson.current_source_dir() / 'data'),
  dependencies: [lamina_data_dep, lamina_sdl_dep],
)

starter_data_dir = get_option('datadir') / 'lamina/starter'
starter_program = executable(
  'lamina-starter',
  'main.c',
  c_args: '-DINSTALLED="@0@"'.format(from_programs['datadir'] / 'lamina/starter'),
  dependencies: starter_dep,
  install: true,
  install_rpath: program_rpath,
)
install_subdir('data', install_dir: starter_data_dir, strip_directory: true)
