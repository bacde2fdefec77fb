# The games are those of ../rewind.
foreach game, hosted : hosted_games
  programs += hosted + {'source': files('live_tuning.c')}
endforeach
