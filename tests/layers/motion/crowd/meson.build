foreach source : ['manners.c', 'saving.c', 'throngs.c']
  programs += {'suite': 'crowd', 'source': files(source), 'more': files('scene.c')}
endforeach
