foreach source : ['racetrack.c', 'racetrack_file.c']
  programs += {'suite': 'navigate', 'source': files(source)}
endforeach
