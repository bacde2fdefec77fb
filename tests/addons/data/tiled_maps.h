/* Maps for the Tiled reader's tests. */
#ifndef TESTS_DATA_TILED_MAPS_H
#define TESTS_DATA_TILED_MAPS_H

#include "shelf.h"

#include <lamina/addons/data/tiled.h>

/* The first line of a map of 2 by 2 cells of 16 pixels, and a second with a tileset of 4 tiles. */
#define MAP_START "<map width='2' height='2' tilewidth='16' tileheight='16'>\n"
#define FOUR_TILES                                                                                 \
    "<tileset firstgid='1' name='four' tilewidth='16' tileheight='16' tilecount='4'/>\n"

/* Puts one map with every feature on the shelf, in both formats: "maps/keep.tmx" and
 * "maps/keep.tmj", with their tilesets and templates. */
void shelve_keep(void);

/* A map from the shelf, which must be sound. It lasts until the next call; NULL only lets it go. */
const lam_tiled_map *loaded(const char *path);

/* The faults of a file named "m", with the shelf's files behind it; "" if there are none. */
const char *faults_of(const char *text);

#endif
