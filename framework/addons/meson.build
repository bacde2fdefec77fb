# Each folder either adds to `disabled`, or describes its library in `addon`:
#   about    one line, for pkg-config
#   sources  its files
#   args     optional: its compiler flags
#   uses     optional: libraries that only its own code calls
#   shares   optional: libraries that a program which uses it calls too
# The loop leaves lamina_NAME_dep, which is not found if the add-on is off.
foreach addon_name : ['bake', 'chipmunk', 'data', 'inspector', 'lua', 'nats', 'sdl']
  addon = {}
  subdir(addon_name)
  full_name = 'lamina-' + addon_name
  if addon == {}
    set_variable('lamina_@0@_dep'.format(addon_name), dependency('', required: false))
    continue
  endif

  uses = addon.get('uses', [])
  shares = addon.get('shares', [])
  built = library(
    full_name,
    addon['sources'],
    c_args: ['-DLAM_BUILDING', addon.get('args', [])],
    implicit_include_directories: false,
    link_with: lamina,
    dependencies: [uses, shares, math_dep],
    kwargs: library_settings,
  )

  # Its objects are linked in place of its static library, which would bring the shared liblamina.
  linked = built
  if get_option('default_library') == 'both'
    linked = static_library(
      full_name + '-objects',
      objects: built.extract_all_objects(recursive: true),
      build_by_default: false,
    )
  endif
  passed_on = [lamina_dep, shares]
  foreach used : uses
    passed_on += used.partial_dependency(link_args: true, links: true)
  endforeach
  addon_dep = declare_dependency(link_with: linked, dependencies: passed_on)
  set_variable('lamina_@0@_dep'.format(addon_name), addon_dep)
  meson.override_dependency(full_name, addon_dep)

  if stands_alone
    headers = meson.project_source_root() / 'include/lamina/addons' / addon_name
    install_headers(headers + '.h', subdir: 'lamina/addons')
    if fs.is_dir(headers)
      install_subdir(headers, install_dir: get_option('includedir') / 'lamina/addons')
    endif
    pkgconfig.generate(
      built,
      description: addon['about'],
      requires: 'lamina = ' + meson.project_version(),
      libraries: shares,
    )
  endif
endforeach
