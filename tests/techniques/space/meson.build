foreach source : ['plane.c', 'spatial.c']
  programs += {'suite': 'space', 'source': files(source)}
endforeach
