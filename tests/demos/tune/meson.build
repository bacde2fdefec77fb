# Each game's own main() hands its shell_game to the tests, in place of the shell.
foreach game : ['asteroids', 'platformer', 'racer', 'rts']
  match_dep = get_variable(game + '_match_dep')
  needs = []
  skip = ''
  if not match_dep.found() or not lamina_inspector_dep.found()
    skip = 'needs the game and the inspector'
  else
    game_main = static_library(
      'tune-main-' + game,
      meson.project_source_root() / 'demos' / game / 'main.c',
      c_args: '-Dshell_main=tuning_main',
      dependencies: match_dep,
      build_by_default: false,
    )
    needs = [declare_dependency(link_whole: game_main), match_dep, puck_dep]
  endif
  programs += {
    'suite': [game, 'inspector'],
    'source': files('live_tuning.c'),
    'needs': needs,
    'skip': skip,
  }
endforeach
