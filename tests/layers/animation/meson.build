foreach source : ['definitions.c', 'playback.c', 'selection.c']
  programs += {'suite': 'animation', 'source': files(source), 'more': files('stage.c')}
endforeach
