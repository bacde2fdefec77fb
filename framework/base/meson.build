lamina_sources += files(
  'archive.c',
  'archive_load.c',
  'archive_save.c',
  'csv.c',
  'csv_layout.c',
  'csv_record.c',
  'draft.c',
  'draft_faults.c',
  'draw.c',
  'error.c',
  'field.c',
  'field_values.c',
  'form.c',
  'jobs.c',
  'maths.c',
  'memory.c',
  'names.c',
  'number.c',
  'pages.c',
  'path.c',
  'platform.c',
  'precise.c',
  'random.c',
  'rows.c',
  'setting.c',
  'stream.c',
  'text.c',
  'value.c',
)

system_has_threads = host_machine.system() == 'windows' or cc.has_header('pthread.h')
threads_dep = dependency(
  'threads',
  required: get_option('threads').require(system_has_threads, error_message: 'pthread.h is missing'),
)
if threads_dep.found()
  lamina_args += '-DLAM_THREADS'
  lamina_needs += threads_dep
else
  disabled += {'threads': get_option('threads').disabled() ? 'by option' : 'needs POSIX threads'}
endif
