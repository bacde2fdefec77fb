project(
  'lamina',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3', 'default_library=both'],
)

cc = meson.get_compiler('c')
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

subdir('framework')
subdir('demos')
subdir('docs/examples/connect4')
subdir('tests')

install_subdir('include/lamina', install_dir: get_option('includedir'))

if disabled.keys().length() > 0
  summary(disabled, section: 'Disabled')
endif
