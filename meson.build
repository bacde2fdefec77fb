project(
  'lamina',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3', 'default_library=both'],
)

cc = meson.get_compiler('c')
fs = import('fs')
pkgconfig = import('pkgconfig')

# Same seed, same bits: a fused multiply-add rounds differently from a multiply and an add.
exact_args = cc.get_supported_arguments('-ffp-contract=off')
add_project_arguments(exact_args, cc.get_supported_arguments('-fno-math-errno'), language: 'c')

strict_args = cc.get_supported_arguments(
  '-Wcast-qual',
  '-Wconversion',
  '-Wdouble-promotion',
  '-Wformat=2',
  '-Wmissing-prototypes',
  '-Wreserved-identifier',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wundef',
  '-Wvla',
  '-Wwrite-strings',
  # Definitions leave out whatever should take its default.
  '-Wno-missing-field-initializers',
)
add_project_arguments(strict_args, language: 'c')

# SDL.h would bring in all of the compiler's vector intrinsics, which outweigh any file of ours.
add_project_arguments('-DSDL_DISABLE_IMMINTRIN_H', language: 'c')

public_include = include_directories('include')
math_dep = cc.find_library('m', required: false)

# Each part that set-up leaves out adds a line here: its name, and the Debian package that it lacks.
disabled = {}

# As a subproject Lamina builds only what the game links, and installs only what the game loads.
stands_alone = not meson.is_subproject()
links_shared = get_option('default_library') == 'shared'
demos_option = get_option('demos').disable_auto_if(not stands_alone)
tests_option = get_option('tests').disable_auto_if(not stands_alone)

# An installed program finds its libraries and files from where it is, so the prefix can be moved.
from_programs = {}
programs_folder = (get_option('prefix') / get_option('bindir')).split('/')
foreach option : ['datadir', 'libdir']
  folder = (get_option('prefix') / get_option(option)).split('/')
  common = 0
  way = []
  foreach part : programs_folder
    if way == [] and folder.get(common, '/') == part
      common += 1
    else
      way += '..'
    endif
  endforeach
  foreach index : range(common, folder.length())
    way += folder[index]
  endforeach
  from_programs += {option: way == [] ? '.' : '/'.join(way)}
endforeach
program_origin = host_machine.system() == 'darwin' ? '@loader_path' : '$ORIGIN'
program_rpath = links_shared ? program_origin / from_programs['libdir'] : ''

subdir('framework')
subdir('demos')
if stands_alone or tests_option.enabled()
  subdir('docs/examples/connect4')
endif
subdir('tests')

if disabled.keys().length() > 0
  summary(disabled, section: 'Disabled')
endif
