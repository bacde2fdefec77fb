if not cli_has_trials or not lamina_data_dep.found()
  subdir_done()
endif

study_sources = files(
  '../tune.c',
  'cases.c',
  'checking.c',
  'journal.c',
  'judge.c',
  'measure.c',
  'plot.c',
  'progress.c',
  'ranking.c',
  'read.c',
  'report.c',
  'round.c',
  'search.c',
  'statistics.c',
  'store.c',
  'trend.c',
  'values.c',
)
cli_study_dep = declare_dependency(
  link_with: static_library(
    'cli-study',
    study_sources,
    c_args: '-D_GNU_SOURCE',
    dependencies: cli_needs,
    build_by_default: false,
  ),
  include_directories: include_directories('.'),
)
cli_needs += cli_study_dep
cli_args += '-DCLI_HAS_STUDY'
