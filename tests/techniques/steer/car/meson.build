foreach source : ['physics.c', 'driving.c']
  programs += {'suite': 'steer', 'source': files(source)}
endforeach
