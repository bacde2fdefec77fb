racer_view_sources = files('view.c')
