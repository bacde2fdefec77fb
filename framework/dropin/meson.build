# `meson compile dropin` writes lamina.c and lamina.h here. The script finds the sources itself, and
# leaves alone a file that would not change.
dropin = custom_target(
  'dropin',
  output: ['lamina.c', 'lamina.h'],
  command: [find_program('generate.py'), '@OUTDIR@'],
  build_always_stale: true,
  build_by_default: false,
)
