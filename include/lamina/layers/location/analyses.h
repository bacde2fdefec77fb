/* A terrain analysis as a world's named resource, which any layer may read.
 *
 *     const lam_analysis_def def = {.walls = feet, .screens = eyes};
 *     lam_location_add_analysis(world, "land", &def);
 *     const lam_analysis *land = lam_location_analysis(world, "land");
 */
#ifndef LAMINA_LAYERS_LOCATION_ANALYSES_H
#define LAMINA_LAYERS_LOCATION_ANALYSES_H

#include <lamina/core/handles.h>
#include <lamina/techniques/space/analyst.h>

/* The world owns the analysis, and gives it its allocator. It is a fixed resource: a snapshot holds
 * its fingerprint, and is refused by a world that has other ground. NULL on failure. */
LAM_API const lam_analysis *lam_location_add_analysis(lam_world *world, const char *name,
                                                      const lam_analysis_def *def);

/* NULL if there is none. */
LAM_API const lam_analysis *lam_location_analysis(const lam_world *world, const char *name);

/* The world's own analyst for that analysis, or NULL. It is for the game's thread, and for layers
 * that are marked serial. Others make their own. */
LAM_API lam_analyst *lam_location_analyst(const lam_world *world, const char *name);

#endif
