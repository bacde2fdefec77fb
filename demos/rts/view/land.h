/* The ground, with its woods and rocks, painted from the map's tiles a patch at a time. */
#ifndef RTS_VIEW_LAND_H
#define RTS_VIEW_LAND_H

#include "../game/model.h"
#include "camera.h"

#include <lamina/addons/sdl.h>

typedef struct view_land view_land;

/* The map must outlive it. NULL if there is no memory. */
view_land *land_create(const model_map *map);
void land_destroy(view_land *land);

/* Covers `screen`, in screen units, which must be the canvas's present ones. In a `hurry` it paints
 * only a few new patches, and shows a blur for the rest until later frames. */
void land_draw(view_land *land, lam_canvas *canvas, camera_lens lens, view_box screen, bool hurry);

/* All of the map, small. NULL if there is no memory. */
const lam_image *land_miniature(view_land *land);

#endif
