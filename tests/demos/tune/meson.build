# The games are those of ../rewind.
foreach game, hosted : hosted_games
  programs += hosted + {'source': files('live_tuning.c')}
endforeach

if is_variable('asteroids_program')
  test(
    'own_numbers',
    python,
    args: ['-B', files('own_numbers.py'), asteroids_program, meson.project_source_root()],
    suite: 'asteroids',
    protocol: 'tap',
    timeout: 300,
    verbose: true,
  )
endif
