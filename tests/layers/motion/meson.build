foreach source : ['dodging.c', 'drive.c', 'foresight.c', 'goals.c', 'models.c']
  programs += {'suite': 'motion', 'source': files(source), 'more': files('rig.c')}
endforeach
