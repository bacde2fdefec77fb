racer_view_sources = files()
