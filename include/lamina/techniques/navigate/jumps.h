/* A graph of the walks, drops and steered jumps that one character can make in a level seen from
 * the side. It is found by playing the game's own step function, so every link has been made once
 * and carries the recipe that made it. docs/jumping.md has the whole account.
 *
 *     lam_jumps *jumps = lam_jumps_create(&(lam_jumps_def){
 *         .jumper = frog, .map = &level, .flat = &bare_floor, .width = 200, .height = 16}, &error);
 *     lam_jumps_mend(jumps, NULL, &error);
 *
 *     lam_jump_search *search = lam_jump_search_create(jumps, &error);
 *     lam_jump_search_toward(search, &(lam_jump_goal){flag}, 1, 0, &error);
 *     const float ticks = lam_jump_search_cost(search, start);
 *     ...
 *     level.tiles[brick.row][brick.column] = EMPTY;
 *     lam_jumps_change(jumps, brick, brick);
 *     lam_jumps_mend(jumps, NULL, &error);
 *
 * A tick is one call of `step`. Give each thread its own search; they may share a graph that none
 * is changing.
 */
#ifndef LAMINA_TECHNIQUES_NAVIGATE_JUMPS_H
#define LAMINA_TECHNIQUES_NAVIGATE_JUMPS_H

#include <lamina/base/archive.h>
#include <lamina/base/draw.h>
#include <lamina/techniques/navigate/path.h>

enum {
    LAM_JUMP_MAX_STATE = 128,     /* bytes */
    LAM_JUMP_MAX_CELLS = 1 << 22, /* in one graph */
    LAM_JUMP_MAX_LEAPS = 2,       /* in one link */
};

/* ---- What the game supplies ---- */

typedef struct lam_jump_cell {
    int32_t column, row; /* along x and y */
} lam_jump_cell;

typedef struct lam_jump_pose {
    lam_vec2 position; /* of the body's centre */
    lam_vec2 velocity; /* in any unit of time */
    bool grounded;
    bool dead; /* on spikes, say: no link passes through such a state */
} lam_jump_pose;

/* A character. Its state is plain bytes, which are copied freely. The functions must be pure, and
 * look at no cell that is more than one away from those which the body covers. */
typedef struct lam_jumper {
    size_t state_size;
    void (*step)(const void *user, const void *map, void *state, uint32_t buttons);
    lam_jump_pose (*pose)(const void *user, const void *state);
    /* If it can stand with its feet in this cell, fills the zeroed state with it at rest there. */
    bool (*stand)(const void *user, const void *map, lam_jump_cell cell, void *state);
    const void *user;
    lam_vec2 half; /* of its box; half a cell */

    /* The game's bits for `step`. `left` leads toward lesser coordinates along the floor. */
    uint32_t left, right;
    uint32_t jump;      /* none, for one that only walks and drops */
    uint32_t run;       /* held along with a direction; none */
    uint32_t drop;      /* lets it down through a platform; none */
    uint32_t air_jumps; /* 1 if it can jump once more in the air */
} lam_jumper;

typedef enum lam_jump_up {
    LAM_UP_IS_MINUS_Y,
    LAM_UP_IS_PLUS_Y,
    LAM_UP_IS_MINUS_X,
    LAM_UP_IS_PLUS_X,
} lam_jump_up;

typedef struct lam_jumps_def {
    lam_jumper jumper;
    const void *map; /* the level, for the jumper's functions; it must outlive the graph */

    /* Another map for them, with nothing but a level floor on which `flat_cell` is a place to
     * stand. The character is measured there while the graph is created: it runs `right` for up to
     * 1,000 ticks, brakes and jumps. NULL is passed on like any other pointer. */
    const void *flat;
    lam_jump_cell flat_cell;

    int32_t width, height; /* in cells */
    lam_jump_cell first;   /* the least column and row; 0, 0 */
    lam_vec2 origin;       /* the least corner of cell 0, 0 */
    lam_vec2 cell_size;    /* 1 by 1 */
    lam_jump_up up;
    lam_allocator allocator;
} lam_jumps_def;

/* ---- The graph ---- */

typedef struct lam_jumps lam_jumps;

/* It has no places until it is mended. */
LAM_API lam_jumps *lam_jumps_create(const lam_jumps_def *def, lam_error *error);
LAM_API void lam_jumps_destroy(lam_jumps *jumps);

/* Starts again, for another level or a changed character, in the same memory and with the same
 * allocator. Its searches can still be used. A failed call changes nothing. */
LAM_API lam_status lam_jumps_reset(lam_jumps *jumps, const lam_jumps_def *def, lam_error *error);

/* What the character did on the flat, in the game's lengths and in ticks. */
typedef struct lam_jump_measures {
    float speed;   /* the most in a tick */
    float run_up;  /* to get near that speed */
    float braking; /* to stop from it */
    float height;  /* of the highest jump */
    float length;  /* of the longest */
    uint32_t hold; /* holding the button for longer gains nothing */
    uint32_t flight;
} lam_jump_measures;

LAM_API lam_jump_measures lam_jumps_measures(const lam_jumps *jumps);

/* Says that the cells in this box, both corners included, are not as they were. Until they are
 * mended the graph answers as before. Leave out changes that `step` and `stand` cannot tell. */
LAM_API void lam_jumps_change(lam_jumps *jumps, lam_jump_cell least, lam_jump_cell most);

typedef struct lam_jump_work {
    /* Calls of `step`, after which no further place is begun; no limit. Places and walks are always
     * brought up to date, and only jumps and drops wait. */
    uint32_t budget;
    lam_jump_cell near; /* the places nearest to this, along the floor, come first */
    uint32_t range;     /* those more than so many cells from it are left; none is */
} lam_jump_work;

/* Builds what is missing, and tries again the links that changes have touched. NULL does it all.
 * However the work is divided, the graph ends up as a new one would. After a failure it can still
 * be used, and mended again. */
LAM_API lam_status lam_jumps_mend(lam_jumps *jumps, const lam_jump_work *work, lam_error *error);

typedef struct lam_jump_tally {
    uint32_t places, links;
    uint32_t stale;    /* places whose jumps and drops are yet to be built or mended */
    bool mended;       /* none is, and no change waits */
    uint32_t revision; /* it changes whenever a place or a link may have */
    uint64_t steps;    /* calls of `step` in all mending; not hashed or saved */
} lam_jump_tally;

LAM_API lam_jump_tally lam_jumps_tally(const lam_jumps *jumps);

/* Hashes, saves or loads the graph, mended or not, with its `width`, `height` and `first`; but not
 * the game's map or character. A load that fails leaves it as if new. */
LAM_API void lam_jumps_transfer(lam_jumps *jumps, lam_archive *archive);

/* ---- Places ---- */

typedef struct lam_jump_place {
    lam_jump_cell cell;
    lam_vec2 position; /* of the body that stands there */
    bool stale;
} lam_jump_place;

/* Each returns whether there is such a place. `place` may be NULL. */
LAM_API bool lam_jumps_place(const lam_jumps *jumps, lam_jump_cell cell, lam_jump_place *place);

/* The one that holds up a grounded body at this position, even if it hangs over an edge. */
LAM_API bool lam_jumps_locate(const lam_jumps *jumps, lam_vec2 position, lam_jump_place *place);

/* That, or else the first beneath the position, or else the nearest within a jump's length. */
LAM_API bool lam_jumps_beneath(const lam_jumps *jumps, lam_vec2 position, lam_jump_place *place);

/* Steps through them all, along the floor and then downward. Start `cursor` at 0. */
LAM_API bool lam_jumps_next_place(const lam_jumps *jumps, uint32_t *cursor, lam_jump_place *place);

/* ---- Links ---- */

typedef enum lam_jump_kind {
    LAM_JUMP_WALK,
    LAM_JUMP_DROP,
    LAM_JUMP_LEAP,
} lam_jump_kind;

/* The parts of a recipe are the graph's own, and are shown only so that one can be copied. */
typedef struct lam_jump_leap {
    float mark, via, least, most;
    uint16_t takeoff, hold, turn, again;
} lam_jump_leap;

/* How a link is made: how far to back up, where to take off, how long to hold the button, and where
 * to steer. It goes by where the body is, so it also serves from a start that is a little off. */
typedef struct lam_jump_recipe {
    float back;
    int8_t way;
    uint8_t leap_count;
    lam_jump_leap leaps[LAM_JUMP_MAX_LEAPS];
} lam_jump_recipe;

/* From rest at `from`, the recipe lands at `to` after `ticks`, and then stops on that floor. */
typedef struct lam_jump_link {
    lam_jump_cell from, to;
    lam_jump_kind kind;
    uint32_t ticks;
    float cost;   /* in ticks, for one who comes at speed and need not back up */
    float run_up; /* how far it backs up first, in the game's lengths */
    lam_jump_recipe recipe;
} lam_jump_link;

/* Steps through the links that leave a place. Start `cursor` at 0. */
LAM_API bool lam_jumps_next_link(const lam_jumps *jumps, lam_jump_cell from, uint32_t *cursor,
                                 lam_jump_link *link);

/* How far a recipe has got. Zero it to begin. */
typedef struct lam_jump_progress {
    uint8_t stage, leap;
    uint16_t ticks;
    bool aloft; /* it has left the ground in this leap */
    bool done;  /* it has landed and stopped */
} lam_jump_progress;

/* The buttons for the next tick of a recipe. */
LAM_API uint32_t lam_jumps_press(const lam_jumps *jumps, const lam_jump_recipe *recipe,
                                 lam_jump_progress *progress, const void *state);

/* Draws the places within a box of the plane, and their links along the curves that they take. */
LAM_API void lam_jumps_draw(const lam_jumps *jumps, lam_vec2 least, lam_vec2 most,
                            const lam_draw *draw);

/* ---- Searching ---- */

/* It holds its last answer, which later changes of the graph leave alone. */
typedef struct lam_jump_search lam_jump_search;

/* The graph must outlive it. */
LAM_API lam_jump_search *lam_jump_search_create(const lam_jumps *jumps, lam_error *error);
LAM_API void lam_jump_search_destroy(lam_jump_search *search);

typedef struct lam_jump_goal {
    lam_jump_cell cell; /* one that is no place is passed over */
    float cost;         /* the ticks that remain from there; 0 or more */
} lam_jump_goal;

/* Finds the cost from every place to the best of the goals, up to `range` ticks; 0 is no limit. */
LAM_API lam_status lam_jump_search_toward(lam_jump_search *search, const lam_jump_goal *goals,
                                          uint32_t goal_count, float range, lam_error *error);

/* Finds the cost to every place from one. */
LAM_API lam_status lam_jump_search_from(lam_jump_search *search, lam_jump_cell start, float range,
                                        lam_error *error);

/* In ticks. INFINITY for a cell that the last search did not reach. */
LAM_API float lam_jump_search_cost(const lam_jump_search *search, lam_jump_cell cell);

/* After a search toward goals: the best link to take from a place. False where it is best to stay,
 * and where no goal can be reached. */
LAM_API bool lam_jump_search_next(const lam_jump_search *search, lam_jump_cell from,
                                  lam_jump_link *link);

#endif
