platformer_view_sources = files('view.c')
