# These and the strategy layer's tests write their agents in YAML.
camp_skip = disabled.has_key('yaml') ? 'this build does not read YAML' : ''
camp_dep = []
if camp_skip == ''
  camp_dep = declare_dependency(
    link_with: static_library('camp', 'camp.c', dependencies: [harness_dep, lamina_data_dep]),
    dependencies: lamina_data_dep,
  )
endif

foreach source : ['requests.c', 'steering.c', 'orders.c', 'hosting.c']
  programs += {'suite': 'tactics', 'source': files(source), 'needs': camp_dep, 'skip': camp_skip}
endforeach
programs += {'suite': 'tactics', 'source': files('choices.c'), 'needs': camp_dep, 'skip': camp_skip}
programs += {
  'suite': 'tactics',
  'source': files('planning.c'),
  'needs': camp_dep,
  'skip': camp_skip,
  'env': {'LAMINA_PAGE': meson.project_source_root() / 'docs' / 'planning.md'},
}
programs += {
  'suite': ['behavior', 'threads'],
  'source': files('barks.c'),
  'needs': [camp_dep, declare_dependency(compile_args: '-DTEST_THREADS=@0@'.format(threads_dep.found() ? 4 : 1))],
  'skip': camp_skip,
}
