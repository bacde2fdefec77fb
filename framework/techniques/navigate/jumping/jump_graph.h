/* What the files of the jump graph share.
 *
 * They work in a frame of their own, whichever way is up: `x` runs along the floor and `y` down,
 * both in cells from the grid's corner. A site is a cell's number, counted down each column.
 */
#ifndef LAMINA_JUMP_GRAPH_H
#define LAMINA_JUMP_GRAPH_H

#include <lamina/techniques/navigate/jumps.h>

#include <stddef.h>

#define JUMP_NO_SITE UINT32_MAX

enum {
    JUMP_SAMPLES = 32,       /* in each measured curve */
    JUMP_MAX_ARCS = 7,       /* lengths of press that are tried, with one for a second jump */
    JUMP_MAX_TICKS = 1000,   /* of any one stage of a recipe */
    JUMP_WIDEST_LANDING = 4, /* cells of a floor that are aimed at */
};

typedef union jump_state {
    max_align_t alignment;
    unsigned char bytes[LAM_JUMP_MAX_STATE];
} jump_state;

/* Both ends included. */
typedef struct jump_box {
    int32_t left, top, right, bottom;
} jump_box;

/* ---- The character, as measured on the flat ---- */

typedef struct jump_arc {
    uint16_t hold, again;
    float height;
    uint16_t rise_ticks;
    uint16_t last_above[JUMP_SAMPLES + 1]; /* the tick, for each share of its height */
    float fall_speed;                      /* as it lands */
} jump_arc;

typedef struct jump_build {
    float speed;        /* the most in a tick */
    float per_velocity; /* turns a pose's velocity into cells a tick */
    float run_up;
    float length;
    float rest;                         /* how far below its cell's top a standing body is */
    float braking[2][JUMP_SAMPLES + 1]; /* in the air and on the ground, by share of `speed` */
    float shortfall[JUMP_SAMPLES + 1];  /* of a jump from rest against `speed`, by share of time */
    jump_arc arcs[JUMP_MAX_ARCS];       /* the lowest first */
    uint32_t arc_count;
} jump_build;

/* ---- The graph ---- */

typedef enum jump_side {
    JUMP_WALL,
    JUMP_EDGE,
    JUMP_WALK_UP, /* these three are walks to the next column */
    JUMP_WALK_LEVEL,
    JUMP_WALK_DOWN,
} jump_side;

typedef struct jump_place {
    lam_vec2 at;
    uint32_t first;      /* of its attempts, which rise by target and then by stone */
    uint32_t first_into; /* of the links that end here; it outlives the place */
    uint16_t walk_ticks[2];
    uint8_t sides[2]; /* a jump_side, to the left and to the right */
    bool exists, stale;
} jump_place;

/* What came of trying to get from a place to another floor. A failure is kept too, so that a change
 * elsewhere does not cost its search again. */
typedef struct jump_attempt {
    uint32_t from, target;
    uint32_t stone; /* where it touches down on the way, or JUMP_NO_SITE */
    uint32_t to;    /* or JUMP_NO_SITE */
    uint32_t next, next_into;
    uint64_t digest; /* of its aim; 0 once a change has touched it */
    jump_box seen;   /* every cell that its trials depended on */
    uint32_t ticks;
    float cost;
    lam_jump_recipe recipe;
} jump_attempt;

typedef struct jump_column {
    int32_t top, bottom; /* of the changes that wait; bottom is one past, and 0 for none */
    uint32_t stale;
} jump_column;

struct lam_jumps {
    lam_jumps_def def;
    int32_t length, depth; /* columns and rows of the frame */
    bool turned;           /* the floor runs along the game's y */
    bool flipped;          /* down is toward lesser coordinates */
    lam_vec2 corner;       /* the game's position of the frame's 0, 0 */
    lam_vec2 scale;        /* the game's length of a cell along each of the frame's axes, signed */
    lam_vec2 half;
    jump_build build;
    /* In columns: how far a place looks for floors beyond an edge of its own, and otherwise; and
     * how far off a change may matter to it. */
    int32_t window, near, influence;

    jump_place *places; /* for every site */
    jump_column *columns;
    uint32_t place_capacity, column_capacity;
    int32_t changed_first, changed_end; /* columns */

    jump_attempt *attempts; /* numbered from 1 */
    uint32_t attempt_count, attempt_capacity;
    uint32_t spare; /* the first of those that are free */

    uint32_t place_count, link_count, stale_count;
    uint32_t revision;
    uint64_t steps;
};

static inline int32_t jump_floor(float value) {
    const float far = 1e9f; /* what is beyond this, or NaN, is off any grid */
    const float held = value > -far ? lam_min(value, far) : -far;
    const int32_t whole = (int32_t)held;
    return whole - (held < (float)whole);
}

static inline int32_t jump_least(int32_t first, int32_t second) {
    return first < second ? first : second;
}

static inline int32_t jump_most(int32_t first, int32_t second) {
    return first > second ? first : second;
}

static inline uint32_t jump_site_count(const lam_jumps *jumps) {
    return (uint32_t)(jumps->length * jumps->depth);
}

static inline uint32_t jump_site(const lam_jumps *jumps, int32_t column, int32_t row) {
    return column >= 0 && column < jumps->length && row >= 0 && row < jumps->depth
               ? (uint32_t)(column * jumps->depth + row)
               : JUMP_NO_SITE;
}

static inline int32_t jump_column_of(const lam_jumps *jumps, uint32_t site) {
    return (int32_t)(site / (uint32_t)jumps->depth);
}

static inline int32_t jump_row_of(const lam_jumps *jumps, uint32_t site) {
    return (int32_t)(site % (uint32_t)jumps->depth);
}

static inline bool jump_is_place(const lam_jumps *jumps, uint32_t site) {
    return site != JUMP_NO_SITE && jumps->places[site].exists;
}

/* `way` is -1 or 1. */
static inline jump_side jump_side_of(const lam_jumps *jumps, uint32_t site, int32_t way) {
    return (jump_side)jumps->places[site].sides[way > 0];
}

/* Where a walk leads, or JUMP_NO_SITE. */
static inline uint32_t jump_walk(const lam_jumps *jumps, uint32_t site, int32_t way) {
    const jump_side side = jump_side_of(jumps, site, way);
    return side < JUMP_WALK_UP
               ? JUMP_NO_SITE
               : (uint32_t)((int32_t)site + way * jumps->depth + (int32_t)side - JUMP_WALK_LEVEL);
}

/* The same, if a walk leads back too. Places that are joined make a floor. */
static inline uint32_t jump_joined(const lam_jumps *jumps, uint32_t site, int32_t way) {
    const uint32_t next = jump_walk(jumps, site, way);
    return next != JUMP_NO_SITE && jump_walk(jumps, next, -way) == site ? next : JUMP_NO_SITE;
}

/* What is far off is reached from the end of a floor, or from the top of the wall that ends it. */
static inline int32_t jump_outlook(const lam_jumps *jumps, uint32_t site, int32_t way) {
    const bool ends = jump_side_of(jumps, site, way) != JUMP_WALL &&
                      jump_joined(jumps, site, way) == JUMP_NO_SITE;
    return ends ? jumps->window : jumps->near;
}

static inline lam_vec2 jump_from_game(const lam_jumps *jumps, lam_vec2 position) {
    const lam_vec2 offset = lam_vec2_subtract(position, jumps->corner);
    return jumps->turned ? lam_vec2_make(offset.y / jumps->scale.x, offset.x / jumps->scale.y)
                         : lam_vec2_make(offset.x / jumps->scale.x, offset.y / jumps->scale.y);
}

static inline lam_vec2 jump_to_game(const lam_jumps *jumps, lam_vec2 at) {
    const lam_vec2 offset = {at.x * jumps->scale.x, at.y * jumps->scale.y};
    return lam_vec2_add(jumps->corner, jumps->turned ? lam_vec2_make(offset.y, offset.x) : offset);
}

/* jumps.c. Those that give a site give JUMP_NO_SITE if there is none. */
uint32_t lami_jump_site_of(const lam_jumps *jumps, lam_jump_cell cell);
lam_jump_cell lami_jump_cell_of(const lam_jumps *jumps, uint32_t site);
/* In the frame, on the grid or off it, though never by more than the grid's greatest size. */
lam_jump_cell lami_jump_frame_cell(const lam_jumps *jumps, lam_jump_cell cell);
uint32_t lami_jump_locate(const lam_jumps *jumps, lam_vec2 at);
uint32_t lami_jump_beneath(const lam_jumps *jumps, lam_vec2 at);
/* The last place of a floor in one direction, at most so many cells on. */
uint32_t lami_jump_floor_end(const lam_jumps *jumps, uint32_t site, int32_t way, int32_t most);
float lami_jump_walk_cost(const lam_jumps *jumps, uint32_t from, uint32_t to);
void lami_jump_clear(lam_jumps *jumps);

/* ---- recipe.c: playing ---- */

typedef enum jump_takeoff {
    JUMP_AT_MARK,
    JUMP_AT_EDGE, /* in its last tick on the ground */
    JUMP_LATE,    /* in the last tick in which the button works */
    JUMP_FALL,    /* it runs off */
    JUMP_THROUGH, /* by the button `drop` */
} jump_takeoff;

typedef enum jump_stage {
    JUMP_BACKING,
    JUMP_RUNNING,
    JUMP_FLYING,
    JUMP_STOPPING,
} jump_stage;

/* A character on the move. */
typedef struct jump_trial {
    const lam_jumps *jumps;
    const void *map;
    uint64_t *steps; /* counts them, unless NULL */
    lam_vec2 at;
    float speed; /* along the floor, signed */
    float sink;  /* how far down the last step took it */
    bool grounded, dead;
    lam_vec2 least, most; /* of all its positions */
    float stops[2];       /* the least and the greatest stopping point that it has steered by */
    uint32_t ticks;
    lam_jump_progress progress;
    jump_state state;
} jump_trial;

static inline lam_vec2 jump_lesser(lam_vec2 first, lam_vec2 second) {
    return lam_vec2_make(lam_min(first.x, second.x), lam_min(first.y, second.y));
}

static inline lam_vec2 jump_greater(lam_vec2 first, lam_vec2 second) {
    return lam_vec2_make(lam_max(first.x, second.x), lam_max(first.y, second.y));
}

static inline void jump_take_in(jump_trial *trial, lam_vec2 at) {
    trial->least = jump_lesser(trial->least, at);
    trial->most = jump_greater(trial->most, at);
}

void lami_jump_trial_begin(jump_trial *trial, const lam_jumps *jumps, const void *state);
/* False if it cannot stand there. */
bool lami_jump_trial_stand(jump_trial *trial, const lam_jumps *jumps, const void *map,
                           lam_jump_cell cell);
void lami_jump_trial_step(jump_trial *trial, uint32_t buttons);
uint32_t lami_jump_buttons(const lam_jumps *jumps, int32_t way);
/* Where it would come to rest if it braked now. */
float lami_jump_stopping_point(const jump_trial *trial);
/* The direction that brings it to rest between two points, or 0. */
int32_t lami_jump_steer(jump_trial *trial, float least, float most);
/* Moves the trial's progress on, but not its body. */
uint32_t lami_jump_press(jump_trial *trial, const lam_jump_recipe *recipe);
lam_jump_recipe lami_jump_walking(const lam_jumps *jumps, uint32_t to);

/* ---- measure.c ---- */

lam_status lami_jump_measure(lam_jumps *jumps, lam_error *error);
/* No fewer than the ticks until an arc comes down to `rise` above its start; negative if it never
 * gets so high. A NULL arc is a fall. */
float lami_jump_air_time(const jump_build *build, const jump_arc *arc, float rise);
/* No less than the distance that it can cover in the air in that time, from that speed. */
float lami_jump_air_reach(const jump_build *build, float speed, float ticks);

/* ---- survey.c ---- */

/* Brings places and walks up to date, and marks what else the changes have touched. */
void lami_jump_survey(lam_jumps *jumps);
void lami_jump_set_stale(lam_jumps *jumps, uint32_t site, bool stale);

/* ---- attempt.c ---- */

/* A floor, as seen from a place. */
typedef struct jump_floor_view {
    lam_vec2 at;       /* of the place that stands for it */
    float ends[2];     /* the centres of its last places to each side, as far as they matter */
    uint32_t sides[2]; /* a jump_side: what lies beyond each */
} jump_floor_view;

/* All that an attempt takes from the graph, but for what its trials come upon. It has no padding.
 */
typedef struct jump_aim {
    uint32_t from, target, stone;
    jump_floor_view home, goal, between;
} jump_aim;

enum {
    JUMP_RUN_UPS = 3,
    JUMP_LAUNCHES = 2 * JUMP_RUN_UPS * (JUMP_THROUGH + 1),
};

/* A flight that held its direction to the end and came to nothing. One for a floor that is further
 * on would be the very same, and in a cluttered level most are. */
typedef struct jump_miss {
    bool known;
    float farthest; /* of its stopping points, times its direction */
    float lowest;   /* to which it was followed; INFINITY if it came down somewhere */
    lam_vec2 least, most;
} jump_miss;

/* The attempts from one start, which share their run-ups. */
typedef struct jump_launch {
    bool tried, works;
    lam_jump_recipe recipe;
    jump_trial trial; /* about to take off */
    jump_miss misses[JUMP_MAX_ARCS];
} jump_launch;

typedef struct jump_workshop {
    jump_trial start;
    jump_launch launches[JUMP_LAUNCHES];
} jump_workshop;

void lami_jump_workshop_open(jump_workshop *shop, const jump_trial *start);
/* False if the target is plainly out of reach, or is better left to another place. */
bool lami_jump_aim(const lam_jumps *jumps, uint32_t from, uint32_t target, uint32_t stone,
                   jump_aim *aim);
/* Fills in the attempt's `to`, `seen`, `ticks`, `cost` and `recipe`. */
void lami_jump_attempt(jump_workshop *shop, const jump_aim *aim, jump_attempt *attempt);
/* Aims a leap's landing at the floor round a place. */
void lami_jump_aim_landing(const lam_jumps *jumps, uint32_t site, lam_jump_leap *leap);
/* Plays a recipe to its end. Returns where it lands, if it then stops on the target's floor. */
uint32_t lami_jump_rehearse(jump_trial *trial, const lam_jump_recipe *recipe, uint32_t target);

/* draw.c and transfer.c */
void lami_jump_draw_recipe(jump_trial *trial, const lam_jump_recipe *recipe, lam_color color,
                           const lam_draw *draw);
extern const lam_table lami_jump_recipe_table;

/* ---- mend.c ---- */

/* A zeroed attempt's number, or 0 for want of memory. */
uint32_t lami_jump_attempt_new(lam_jumps *jumps);
void lami_jump_attempt_link(lam_jumps *jumps, uint32_t number);
void lami_jump_drop_attempts(lam_jumps *jumps, uint32_t site);

#endif
