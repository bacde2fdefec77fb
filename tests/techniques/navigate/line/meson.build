line_shapes = files('shapes.c')
programs += {'suite': 'navigate', 'source': files('raceline.c'), 'more': line_shapes}
programs += {'suite': 'navigate', 'source': files('raceline_odd.c'), 'more': line_shapes}

line_folder = '../../../../framework/techniques/navigate/line'
programs += {
  'suite': 'navigate',
  'source': files('raceline_sums.c'),
  'more': files(line_folder / 'band.c', line_folder / 'strand.c'),
  'needs': declare_dependency(include_directories: include_directories(line_folder)),
}
