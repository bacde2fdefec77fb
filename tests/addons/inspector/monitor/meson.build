monitor_test = {'suite': 'inspector', 'more': files('stage.c'), 'needs': lamina_inspector_dep}
if not lamina_inspector_dep.found()
  monitor_test += {'skip': 'inspector is disabled: ' + disabled['inspector']}
endif
programs += monitor_test + {'source': files('monitor.c')}
programs += monitor_test + {'source': files('warnings.c')}
programs += monitor_test + {'source': files('pages.c'), 'more': files('../panel/host.c')}

if 'json' in disabled or 'data' in disabled
  monitor_test += {'skip': 'needs Jansson'}
else
  monitor_test += {'needs': [lamina_inspector_dep, jansson_dep]}
endif
programs += comma_locale + monitor_test + {
  'source': files('exports.c'),
  'suite': ['inspector', 'threads'],
  'threaded': 'threads',
}
