programs += {'suite': 'decide', 'source': files('barks.c')}
programs += {'suite': 'decide', 'source': files('expression.c')}
programs += {'suite': 'decide', 'source': files('search_task.c'), 'more': files('search_games.c')}
programs += {'suite': 'decide', 'source': files('decision_tree.c'), 'more': files('actor.c')}
programs += {'suite': 'decide', 'source': files('rules.c'), 'more': files('actor.c')}
programs += {'suite': ['decide', 'strategy'], 'source': files('roles.c')}
programs += {'suite': ['decide', 'strategy'], 'source': files('allotting.c'), 'more': files('actor.c')}
programs += {'suite': ['decide', 'strategy'], 'source': files('opponent.c')}
programs += {'suite': 'decide', 'source': files('personality.c'), 'more': files('actor.c')}
programs += {'suite': 'decide', 'source': files('fair.c')}
programs += {'suite': 'decide', 'source': files('utility.c'), 'more': files('actor.c')}
programs += {'suite': 'decide', 'source': files('curve.c')}
programs += {'suite': 'decide', 'source': files('search.c'), 'more': files('search_games.c')}
programs += {'suite': 'decide', 'source': files('search_saves.c'), 'more': files('search_games.c')}
programs += {'suite': 'decide', 'source': files('search_faults.c'), 'more': files('search_games.c')}
programs += {'suite': 'decide', 'source': files('connect4.c'), 'needs': connect4_dep}
programs += {'suite': 'decide', 'source': files('machine_faults.c'), 'more': files('actor.c')}
programs += {'suite': 'decide', 'source': files('machine_random.c'), 'more': files('actor.c')}
programs += {'suite': 'decide', 'source': files('machine_reloads.c'), 'more': files('actor.c')}
programs += {'suite': 'decide', 'source': files('fuzzy_machine.c'), 'more': files('actor.c')}
programs += {'suite': 'decide', 'source': files('moods.c'), 'more': files('actor.c')}
programs += {'suite': 'decide', 'source': files('machine.c'), 'more': files('actor.c')}
programs += {'suite': 'decide', 'source': files('task.c')}
programs += {'suite': 'decide', 'source': files('alike.c'), 'more': files('actor.c')}
programs += {'suite': 'decide', 'source': files('nesting.c'), 'more': files('actor.c', 'nesting_maker.c')}

test(
  'build_order',
  executable('example-build-order', '../../../docs/examples/build_order.c', dependencies: lamina_dep),
  suite: 'decide',
)
test(
  'example',
  executable('example-sentry', '../../../docs/examples/sentry.c', dependencies: lamina_dep),
  suite: 'decide',
)
programs += {'suite': 'decide', 'source': files('tree.c'), 'more': files('actor.c')}
programs += {'suite': 'decide', 'source': files('tree_edits.c'), 'more': files('actor.c')}
programs += {'suite': 'decide', 'source': files('tree_faults.c'), 'more': files('actor.c')}
programs += {'suite': 'decide', 'source': files('tokens.c'), 'more': files('actor.c')}
programs += {'suite': 'decide', 'source': files('script.c'), 'more': files('actor.c')}
programs += {'suite': 'decide', 'source': files('script_faults.c'), 'more': files('actor.c')}
programs += {'suite': 'decide', 'source': files('script_random.c'), 'more': files('actor.c')}
programs += {'suite': 'decide', 'source': files('tree_random.c'), 'more': files('tree_model.c')}
programs += {'suite': 'decide', 'source': files('planner.c'), 'more': files('planning_problems.c')}
programs += {'suite': 'decide', 'source': files('network.c'), 'more': files('planning_problems.c')}
programs += {'suite': 'decide', 'source': files('planner_task.c'), 'more': files('actor.c')}
programs += {'suite': 'decide', 'source': files('planner_edits.c'), 'more': files('actor.c')}
programs += {'suite': 'decide', 'source': files('network_task.c'), 'more': files('actor.c')}
programs += {'suite': 'decide', 'source': files('planning_faults.c'), 'more': files('actor.c')}
programs += {'suite': 'decide', 'source': files('planning_random.c'), 'more': files('planning_problems.c')}
foreach source : ['fuzzy_terms.c', 'fuzzy_logic.c', 'fuzzy_random.c', 'fll.c']
  programs += {'suite': 'decide', 'source': files(source), 'more': files('fuzzy_reference.c')}
endforeach
programs += {
  'suite': 'decide',
  'source': files('fuzzy_command.c'),
  'needs': declare_dependency(compile_args: '-D_XOPEN_SOURCE=700'),
  'args': [lamina_tool],
  'depends': lamina_tool,
  'skip': host_machine.system() == 'windows' ? 'it starts programs as POSIX does' : '',
}
