# A user's Makefile. guard.c is the manual's example, which the script copies here.
ADDONS = lamina-bake lamina-chipmunk lamina-data lamina-inspector lamina-lua lamina-nats lamina-sdl
WARNINGS = -Wall -Wextra -Wpedantic -Wno-missing-field-initializers -Werror

all: guard guard-static addons addons-static chase

guard: guard.c
	$(CC) -std=c11 $(WARNINGS) $< $$(pkg-config --cflags --libs lamina) -o $@

guard-static: guard.c
	$(CC) -static -std=c11 $(WARNINGS) $< $$(pkg-config --static --cflags --libs lamina) -o $@

addons: addons.c
	$(CC) -std=c11 $(WARNINGS) $< $$(pkg-config --cflags --libs $(ADDONS)) -o $@

# Lamina's archives, and the system's shared libraries.
addons-static: addons.c
	$(CC) -std=c11 $(WARNINGS) $< -o $@ \
	    $$(pkg-config --cflags --libs $(ADDONS) | sed -E 's/-l(lamina[a-z-]*)/-l:lib\1.a/g') \
	    $$(pkg-config --libs "$$(pkg-config --print-requires-private $(ADDONS) | xargs)") -pthread

chase: chase.cpp
	$(CXX) -std=c++11 $(WARNINGS) $< $$(pkg-config --cflags --libs lamina) -o $@
