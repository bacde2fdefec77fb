# A user's game with Lamina as a subproject. The script adds guard.c and subprojects/lamina.wrap.
project('game', 'c', default_options: ['warning_level=0'])

executable('guard', 'guard.c', dependencies: dependency('lamina'), install: true)
