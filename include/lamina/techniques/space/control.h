/* Who holds what ground, among any number of teams: owners, contested ground, regions and fronts.
 *
 *     lam_control_map *control = lam_control_map_create(
 *         &(lam_control_map_def){.influence = {.size = {200, 200}}, .team_count = 3}, &error);
 *     const lam_stamp stamp = {fort, .reach = 40};
 *     lam_influence_stamp(lam_control_map_influence(control, 2), &stamp, &error);
 *     lam_control_map_survey(control);
 *     if (lam_control_map_at(control, mill).owner == 2) ...
 *
 * Each team has an influence map of its own, which is fed and stepped like any other. A survey
 * compares them. Nothing allocates after creation. Any number of threads may read a control map
 * that none is changing.
 */
#ifndef LAMINA_TECHNIQUES_SPACE_CONTROL_H
#define LAMINA_TECHNIQUES_SPACE_CONTROL_H

#include <lamina/techniques/space/grid.h>
#include <lamina/techniques/space/influence.h>

/* The kind of the world resources that are control maps. */
#define LAM_CONTROL_KIND "control map"

enum {
    LAM_CONTROL_MAX_TEAMS = 256,
    LAM_NO_OWNER = -1,
};

typedef struct lam_control_map lam_control_map;

typedef struct lam_control_map_def {
    lam_influence_def influence; /* of each team: an occupancy map that does not move */
    uint32_t team_count;         /* they are numbered from 0; 2 */
    float least;                 /* the strength that it takes to lead in a cell; 1/16 */
    float contest;               /* a rival with this share of the leader's contests it; 0.5 */
    const lam_grid *walls; /* nobody leads in a cell whose centre is solid. It outlives the map */
} lam_control_map_def;

LAM_API lam_control_map *lam_control_map_create(const lam_control_map_def *def, lam_error *error);
LAM_API void lam_control_map_destroy(lam_control_map *control);

LAM_API const lam_cells *lam_control_map_cells(const lam_control_map *control);
LAM_API uint32_t lam_control_map_team_count(const lam_control_map *control);

/* NULL for an unknown team. The control map owns it. */
LAM_API lam_influence *lam_control_map_influence(lam_control_map *control, uint32_t team);

/* A team's strength at a point, and the greatest of any other's, as the maps are now. */
LAM_API float lam_control_map_strength(const lam_control_map *control, uint32_t team,
                                       lam_vec2 point);
LAM_API float lam_control_map_rival(const lam_control_map *control, uint32_t team, lam_vec2 point);

/* Works out all that follows, which then stands until the next survey. */
LAM_API void lam_control_map_survey(lam_control_map *control);

typedef struct lam_holding {
    int32_t leader; /* the strongest team, and of equals the first; or LAM_NO_OWNER */
    int32_t owner;  /* the leader, unless the cell is contested */
    bool contested;
    int32_t region; /* an index into lam_control_map_regions(), or -1 */
} lam_holding;

LAM_API lam_holding lam_control_map_at(const lam_control_map *control, lam_vec2 point);

/* Cells of one owner that are joined by their edges. */
typedef struct lam_territory {
    uint32_t team;
    uint32_t cell_count;
    lam_vec2 center; /* of its cell that is nearest to the mean of them all */
} lam_territory;

/* In the order of their first cells. */
LAM_API const lam_territory *lam_control_map_regions(const lam_control_map *control,
                                                     uint32_t *count);

/* The edge between two cells that different teams lead in. */
typedef struct lam_front {
    lam_vec2 from, to;
    uint32_t teams[2];
} lam_front;

LAM_API const lam_front *lam_control_map_fronts(const lam_control_map *control, uint32_t *count);

/* Tints each cell for its leader, faintly if contested, and draws the fronts. `colors` is NULL, or
 * has one for each team. */
LAM_API void lam_control_map_draw(const lam_control_map *control, const lam_draw *draw,
                                  const lam_color *colors);

/* Hashes, saves or loads the maps and the survey. Loading allocates nothing, and refuses another
 * size, place or number of teams. */
LAM_API void lam_control_map_transfer(lam_control_map *control, lam_archive *archive);

#endif
