# Each game's own main() hands its shell_game to the tests, in place of the shell.
hosted_games = {}
foreach game : ['asteroids', 'platformer', 'racer', 'rts']
  match_dep = get_variable(game + '_match_dep')
  needs = []
  skip = ''
  if not match_dep.found() or not lamina_inspector_dep.found()
    skip = 'needs the game and the inspector'
  else
    game_main = static_library(
      'tested-main-' + game,
      meson.project_source_root() / 'demos' / game / 'main.c',
      c_args: '-Dshell_main=tested_main',
      dependencies: match_dep,
      build_by_default: false,
    )
    needs = [declare_dependency(link_whole: game_main), match_dep, puck_dep]
  endif
  hosted_games += {game: {'suite': [game, 'inspector'], 'needs': needs, 'skip': skip}}
  programs += hosted_games[game] + {
    'source': files('rewind_' + game + '.c', 'rewinding.c'),
    'timeout': 300,
  }
endforeach
