programs += {
  'suite': 'racer',
  'source': files('duels.c'),
  'more': racer_stage_sources,
  'needs': [racer_ai_dep, racer_stage_dep],
  'skip': racer_ai_dep.found() ? '' : 'racer is disabled: ' + disabled['racer'],
}
