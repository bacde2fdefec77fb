rts_field_needs = []
if rts_fray_dep.found()
  rts_field = static_library(
    'rts-field',
    'field.c',
    c_args: '-DFIELD_FOLDER="@0@"'.format(meson.current_source_dir()),
    dependencies: [harness_dep, rts_fray_dep],
  )
  rts_field_needs = [declare_dependency(link_with: rts_field), rts_fray_dep]
endif

foreach name : ['attacking', 'defending']
  programs += {
    'suite': 'rts',
    'source': files(name + '.c'),
    'needs': rts_field_needs,
    'timeout': 300,
    'skip': rts_fray_dep.found() ? '' : 'rts is disabled: ' + disabled['rts'],
  }
endforeach
