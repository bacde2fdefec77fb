monitored = []
foreach game : ['asteroids', 'platformer', 'rts', 'racer']
  monitored += get_variable(game + '_program', [])
endforeach

if monitored.length() == 4 and lamina_inspector_dep.found()
  test(
    'options',
    python,
    args: ['-B', files('options.py'), meson.project_source_root(), monitored],
    suite: 'inspector',
    protocol: 'tap',
    timeout: 300,
    verbose: true,
  )
else
  programs += {
    'suite': 'inspector',
    'source': files('options.py'),
    'skip': 'needs the inspector and all four games',
  }
endif
