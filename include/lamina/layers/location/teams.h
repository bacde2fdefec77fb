/* A world's fogs and control maps: named resources, hashed and saved with it. Their teams are the
 * bodies' teams, so `team_count` must be above the highest.
 *
 *     const lam_viewer_feed eyes[] = {{"soldier", 8}, {"tower", 12}};
 *     lam_location_add_fog(world, &(lam_named_fog_def){
 *         "fog", {.walls = cliffs, .team_count = 3}, .viewers = eyes, .viewer_count = 2});
 *
 * Add them before the archetypes and the maps that name them. The location layer feeds them; while
 * it is switched off for the whole world they stand still.
 */
#ifndef LAMINA_LAYERS_LOCATION_TEAMS_H
#define LAMINA_LAYERS_LOCATION_TEAMS_H

#include <lamina/layers/location/maps.h>
#include <lamina/techniques/space/control.h>
#include <lamina/techniques/space/fog.h>

/* Every body with any of the tags sees so far for its team. It needs no layers. */
typedef struct lam_viewer_feed {
    const char *tags;
    float range;
} lam_viewer_feed;

/* Its clock is the tick. Formulas get, for the asker's team, NAME.visible and NAME.explored, each 1
 * or 0, and NAME.age: seconds since the place was seen, or since the world began if it never was.
 */
typedef struct lam_named_fog_def {
    const char *name;
    /* It must wrap as the plane does. Its allocator is the world's, a look lasts at least the
     * interval, and by default `longest_range` grows to suit the viewers. */
    lam_fog_def fog;
    float interval; /* seconds between looks; every tick */
    const lam_viewer_feed *viewers;
    uint32_t viewer_count;
    /* Optional: calls lam_fog_add() for the game's own viewers, on the game's thread. */
    void (*feed)(void *user, lam_fog *fog);
    void *user;
} lam_named_fog_def;

/* The world owns it. NULL on failure. */
LAM_API lam_fog *lam_location_add_fog(lam_world *world, const lam_named_fog_def *def);

/* Formulas get NAME.own and NAME.rival, the strengths of the asker's team and of the strongest
 * other; NAME.lead, the first less the second; NAME.owner, a team or -1; NAME.held, which is 1 on
 * the asker's ground, -1 on another's and otherwise 0; NAME.contested; and NAME.region, or -1.
 *
 * Position queries get NAME.front, the middles of the fronts of the asker's team, and the centres
 * of its regions and of others': NAME.own_regions and NAME.rival_regions. */
typedef struct lam_named_control_def {
    const char *name;
    lam_control_map_def control; /* it is fitted to the world as a map is */
    float interval;              /* seconds between surveys; every tick */
    const lam_body_feed *bodies; /* each marks its own team's map */
    uint32_t body_count;
    /* Optional: changes the teams' maps ahead of each survey, on the game's thread. */
    void (*feed)(void *user, lam_control_map *control);
    void *user;
} lam_named_control_def;

/* The world owns it. NULL on failure. */
LAM_API lam_control_map *lam_location_add_control(lam_world *world,
                                                  const lam_named_control_def *def);

/* NULL if there is none. */
LAM_API lam_fog *lam_location_fog(const lam_world *world, const char *name);
LAM_API lam_control_map *lam_location_control(const lam_world *world, const char *name);

#endif
