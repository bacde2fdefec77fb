lamina_sources += files(
  'classifier.c',
  'classifier_learn.c',
  'classifier_prune.c',
  'classifier_text.c',
  'difficulty.c',
  'predictor.c',
  'repertoire.c',
)
