/* From a Tiled map to a world's ground and agents, for a game seen from above that measures in the
 * map's pixels. Link with lamina-data.
 *
 *     const lam_tiled_map *map = lam_tiled_load(&draft, "keep.tmx");
 *     lam_terrain *terrain = lam_tiled_terrain(&draft, map, "wall");
 *     lam_navigation_add(world, &(lam_navigation_def){.terrain = terrain, .walls = true});
 *     for (const lam_tiled_object *guard = NULL; lam_tiled_next_object(map, "guard", &guard);) {
 *         lam_tiled_spawn(&draft, map, guard, data, 11);
 *     }
 *
 * Faults go to the draft, with their places in the map. A NULL map or object gives null and adds no
 * fault, so look for faults once, at the end.
 */
#ifndef LAMINA_ADDONS_DATA_STAGE_H
#define LAMINA_ADDONS_DATA_STAGE_H

#include <lamina/addons/data.h>
#include <lamina/addons/data/tiled.h>
#include <lamina/techniques/navigate/terrain.h>

/* A terrain with the cells of an orthogonal map. A cell is blocked if its centre lies under a tile
 * or within an object that has the class, or is in a layer that has. Hidden ones count; points and
 * polylines have no inside. The caller owns it. It uses the draft's allocator, but outlives the
 * draft. */
LAM_API lam_terrain *lam_tiled_terrain(lam_draft *draft, const lam_tiled_map *map,
                                       const char *class_name);

/* The only object of a class. To have none, or several, is a fault. */
LAM_API const lam_tiled_object *lam_tiled_only(lam_draft *draft, const lam_tiled_map *map,
                                               const char *class_name);

/* Spawns an agent in the set's world, at the middle of an object, with its rotation and its id.
 * These properties count:
 *
 *     archetype    needed: a file, which is added to the set
 *     route        an object, whose points go into the lam_itinerary fact `route`. This call
 *                  declares that fact, for `{do: patrol, along: route}`
 *     any other    a number that is named as a trait, or as a float fact of the game's, sets it
 *
 * After a fault no agent is left. */
LAM_API lam_agent lam_tiled_spawn(lam_draft *draft, const lam_tiled_map *map,
                                  const lam_tiled_object *object, lam_data *data, float radius);

#endif
