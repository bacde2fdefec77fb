# One program for each game, since their names clash.
foreach name, more : {
  'asteroids': [asteroids_match_dep, [], []],
  'platformer': [platformer_match_dep, [outing_dep], []],
  'racer': [racer_match_dep, [racer_stage_dep], racer_stage_sources],
  'rts': [rts_match_dep, [bout_dep, rts_field_needs], []],
}
  missing = more[0].found() ? 'inspector' : name
  programs += {
    'suite': 'causes',
    'source': files(name + '.c'),
    'more': files('chain.c') + more[2],
    'needs': [more[0], more[1], lamina_inspector_dep],
    'skip': missing in disabled ? missing + ' is disabled: ' + disabled[missing] : '',
  }
endforeach
