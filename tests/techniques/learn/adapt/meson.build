programs += {'suite': 'learn', 'source': files('difficulty.c'), 'sweeps': true}
programs += {'suite': 'learn', 'source': files('habits.c'), 'more': files('../../decide/actor.c')}

adapt_examples = '../../../../docs/examples/'
foreach name : ['duel', 'spellbook']
  test(
    'example-' + name,
    executable('example-' + name, adapt_examples + name + '.c', dependencies: lamina_dep),
    suite: 'learn',
  )
endforeach

if 'yaml' in disabled
  programs += {
    'suite': 'learn',
    'source': files('classifier.c'),
    'skip': 'yaml is disabled: ' + disabled['yaml'],
  }
  subdir_done()
endif

programs += {'suite': 'learn', 'source': files('classifier.c'), 'needs': lamina_data_dep}
foreach name, arguments : {'apprentice': [], 'boxer': files(adapt_examples + 'boxer.yaml')}
  test(
    'example-' + name,
    executable('example-' + name, adapt_examples + name + '.c', dependencies: lamina_data_dep),
    args: arguments,
    suite: 'learn',
  )
endforeach
