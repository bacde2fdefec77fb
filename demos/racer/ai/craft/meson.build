racer_craft_sources = files()
