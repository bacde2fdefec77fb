/* Fog of war for any number of teams: what each sees now, what it has seen and when, and what it
 * never has.
 *
 *     lam_fog *fog = lam_fog_create(
 *         &(lam_fog_def){.columns = 128, .rows = 128, .team_count = 2, .walls = cliffs}, &error);
 *     const lam_viewer viewers[] = {{scout, 9, .team = 0}, {tower, 12, .team = 1}};
 *     lam_fog_look(fog, viewers, 2, tick);
 *     if (lam_fog_at(fog, 1, scout) == LAM_FOG_VISIBLE) ...
 *
 * A viewer sees the cells whose centres are in range of the centre of its own. With walls, an open
 * cell is hidden if the line between the two centres touches a solid one, even at a corner; and a
 * solid cell is seen if it shares an edge with an open one that is. A viewer's own cell is open.
 *
 * Views are worked out once for each cell and range and then kept, and only the cells that change
 * are written. Nothing allocates after creation. Any number of threads may read a fog that none is
 * changing.
 */
#ifndef LAMINA_TECHNIQUES_SPACE_FOG_H
#define LAMINA_TECHNIQUES_SPACE_FOG_H

#include <lamina/techniques/space/grid.h>

/* The kind of the world resources that are fogs. */
#define LAM_FOG_KIND "fog"

enum {
    LAM_FOG_MAX_RANGE_CELLS = 31, /* for longer sight, use larger cells */
    LAM_FOG_USUAL_RANGE_CELLS = 15,
    LAM_FOG_MAX_TEAMS = 256,
};

typedef struct lam_fog lam_fog;

typedef enum lam_fog_state {
    LAM_FOG_UNEXPLORED,
    LAM_FOG_UNSEEN, /* but it has been seen */
    LAM_FOG_VISIBLE,
} lam_fog_state;

typedef struct lam_fog_def {
    int32_t columns, rows; /* these and the next three are the walls', if there are any */
    lam_vec2 origin;       /* the least corner */
    float cell_size;       /* 1 */
    bool wrap_x, wrap_y;
    uint32_t team_count; /* they are numbered from 0; 1 */
    float longest_range; /* any longer one is cut to this; 15 cells */
    /* Its solid cells block sight. It has square cells, outlives the fog, and may change. */
    const lam_grid *walls;
    uint32_t lasts; /* how long a look stays current, on the looks' clock; for ever */
    lam_allocator allocator;
} lam_fog_def;

typedef struct lam_viewer {
    lam_vec2 position;
    float range; /* at 0 it sees its own cell */
    uint32_t team;
} lam_viewer;

/* Every cell starts unexplored. */
LAM_API lam_fog *lam_fog_create(const lam_fog_def *def, lam_error *error);
LAM_API void lam_fog_destroy(lam_fog *fog);

LAM_API const lam_cells *lam_fog_cells(const lam_fog *fog);
LAM_API uint32_t lam_fog_team_count(const lam_fog *fog);

/* ---- Changing it ---- */

/* Replaces what every team sees with what these viewers do. `now` is on any clock that does not run
 * backward, such as the tick. A viewer that is off the map, of an unknown team, or has a NaN or a
 * negative range, sees nothing. */
LAM_API void lam_fog_look(lam_fog *fog, const lam_viewer *viewers, uint32_t count, uint32_t now);

/* The same in pieces, for viewers that lie in no array. Nothing shows until the end. */
LAM_API void lam_fog_begin(lam_fog *fog);
LAM_API void lam_fog_add(lam_fog *fog, const lam_viewer *viewer);
LAM_API void lam_fog_end(lam_fog *fog, uint32_t now);

/* Makes every cell unexplored again. */
LAM_API void lam_fog_forget(lam_fog *fog, uint32_t team);

/* ---- Reading it. Off the map, and for an unknown team, all is unexplored ---- */

LAM_API lam_fog_state lam_fog_at(const lam_fog *fog, uint32_t team, lam_vec2 point);

/* A lam_fog_state for each cell, row by row, valid while the fog lives. NULL for no team. */
LAM_API const uint8_t *lam_fog_states(const lam_fog *fog, uint32_t team);

/* How long before the latest look a cell was last seen, on the looks' clock: 0 if it is visible,
 * and INFINITY if it is unexplored. */
LAM_API float lam_fog_age(const lam_fog *fog, uint32_t team, lam_cell cell);

/* False once the latest look has had its time, so that its visible cells are not to be trusted. */
LAM_API bool lam_fog_is_current(const lam_fog *fog, uint32_t now);

/* How many cells are in a state. */
LAM_API uint32_t lam_fog_count(const lam_fog *fog, uint32_t team, lam_fog_state state);

/* ---- Showing and saving it ---- */

/* Darkens what a team does not see: one rectangle for each run of cells in a row. */
LAM_API void lam_fog_draw(const lam_fog *fog, uint32_t team, const lam_draw *draw);

/* Hashes, saves or loads it. Loading allocates nothing, and refuses a fog of another size, place or
 * number of teams. */
LAM_API void lam_fog_transfer(lam_fog *fog, lam_archive *archive);

#endif
