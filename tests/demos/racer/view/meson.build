foreach name : ['picture', 'interface']
  programs += {
    'suite': 'racer',
    'source': files(name + '.c'),
    'more': files('cabinet.c'),
    'needs': [racer_match_dep, racer_stage_dep],
    'skip': racer_match_dep.found() ? '' : 'racer is disabled: ' + disabled['racer'],
  }
endforeach
