foreach source : ['choices.c', 'definitions.c', 'moves.c', 'playback.c', 'selection.c']
  programs += {'suite': 'animation', 'source': files(source), 'more': files('stage.c')}
endforeach
