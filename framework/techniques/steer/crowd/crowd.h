/* The inside of a crowd, and what its files share. */
#ifndef LAMINA_STEER_CROWD_PRIVATE_H
#define LAMINA_STEER_CROWD_PRIVATE_H

#include "lanes.h"
#include "tuning.h"

#include <lamina/techniques/steer/crowd.h>

enum {
    CROWD_TIERS = 8,
    CROWD_CELLS_PER_BODY = 4, /* at most */
    CROWD_LEAST_CELLS = 16,   /* that a tier may have besides */
    CROWD_SCAN = 2 * LANES,   /* places that a search reads at once, even past the last */
    CROWD_BATCH = 64,         /* neighbours that are weighed at once */
};

/* A difference of 1 in priority outweighs all else that goes into a rank. */
#define CROWD_RANK_PER_PRIORITY 16.0f
#define CROWD_PASSIVE_RANK 1e30f

/* What every neighbour reads of a body: two rows of lanes. */
typedef union crowd_member {
    struct {
        lam_vec2 position;
        float radius;
        float rank;
        lam_vec2 intent;
        lam_vec2 lean;
    };
    float rows[2][LANES];
} crowd_member;

/* What few do. */
typedef struct crowd_details {
    uint64_t tags;
    uint32_t id, target;
    lam_vec2 goal;
    float claim;
    float jammed;
} crowd_details;

/* One axis of a tier's cells. They repeat, so that a stray body far away costs nothing. */
typedef struct crowd_axis {
    float origin;
    float cells_per_length;
    uint32_t count; /* a power of two */
} crowd_axis;

/* The bodies of about one size, sorted by row and then by column. */
typedef struct crowd_tier {
    crowd_axis across, down;
    uint32_t first_cell;
    float radius; /* the largest */
} crowd_tier;

struct lam_crowd {
    lam_allocator allocator;
    lam_plane plane;
    bool wraps;

    void *block; /* holds all the arrays */
    uint32_t capacity;
    uint32_t count;
    float largest;
    bool has_targets;

    /* In the order of adding. */
    crowd_member *added;
    crowd_details *details;
    float *sights;
    uint32_t *cell_of; /* its tier at first */

    crowd_tier tiers[CROWD_TIERS];
    uint32_t tier_count;
    uint32_t *starts; /* of each cell's bodies */

    /* In the order of cells. */
    crowd_member *members;
    float *x, *y;
    uint32_t *details_of;
    uint32_t *stirring_before; /* how many of the earlier members move, or want to */
};

/* Counts on from one repeat to the next; the cell itself is this modulo the axis's count. */
static inline uint32_t crowd_cell_at(const crowd_axis *axis, float place) {
    const float farthest = 0x1p29f;
    const float cells =
        lam_clamp((place - axis->origin) * axis->cells_per_length, -farthest, farthest);
    /* Rounds down, by way of a positive number that a double holds. */
    return (uint32_t)(int32_t)((double)cells + (double)farthest);
}

static inline float crowd_share(float value) {
    return lam_clamp(value, 0, 1);
}

static inline bool crowd_is_zero(lam_vec2 vector) {
    return vector.x == 0 && vector.y == 0;
}

/* One agent's view of its surroundings, for one step. */
typedef struct crowd_look {
    const lam_crowd *crowd;
    const lam_crowd_agent *agent;
    const lam_crowd_state *state;
    lam_crowd_limits *limits;

    lam_vec2 position;
    lam_vec2 ahead;  /* the direction in which it wants to go, or zero */
    lam_vec2 lean;   /* as in its state */
    lam_vec2 course; /* the velocity that it wants, with its swerve */
    lam_vec2 intent; /* the velocity that it would have if nobody were close */
    float own_rank;
    float rank; /* with what it has inherited */
    float space;
    float range; /* from its centre, within which it must see every body's edge */
    float per_step, per_beat, per_horizon;
    bool asks_queue; /* how long those ahead have been jammed */

    /* What it finds. */
    uint32_t seen;
    uint32_t coincident; /* bodies at its very place, itself included */
    uint32_t overlaps;   /* deep ones */
    lam_vec2 swerve;     /* that would clear those ahead */
    lam_vec2 yielding;   /* its share of keeping its distance from those close by */
    float squeeze;       /* how far others are within its space, in spaces, summed */
    lam_vec2 drift, throng;
    float density;
    float pressed; /* how hard those of higher rank close on it */
    float highest; /* the rank of those */
    float jammed;  /* the least of those ahead */
    bool taken;    /* one of them has its goal */
    bool touching;
} crowd_look;

/* The shortest way to four places, all of which lie within the plane. */
static inline lanes crowd_shorten(lanes difference, float wrap) {
    const lanes over = lanes_where(lanes_below(lanes_all(wrap / 2), difference), lanes_all(wrap));
    const lanes under = lanes_where(lanes_below(difference, lanes_all(-wrap / 2)), lanes_all(wrap));
    return lanes_add(lanes_subtract(difference, over), under);
}

static inline lanes2 crowd_offsets(const lam_crowd *crowd, lanes2 from, lanes2 to) {
    const lanes2 offset = lanes2_subtract(to, from);
    return crowd->wraps ? (lanes2){crowd_shorten(offset.x, crowd->plane.wrap.x),
                                   crowd_shorten(offset.y, crowd->plane.wrap.y)}
                        : offset;
}

/* neighbours.c. The first is whether anybody within a distance moves. */
bool lami_crowd_is_stirred(const lam_crowd *crowd, lam_vec2 position, float distance);
void lami_crowd_look_round(crowd_look *look);

/* weigh.c. `found` has room for LANES more, and may be changed. */
void lami_crowd_weigh(crowd_look *look, uint32_t *found, uint32_t count);

/* manners.c. The first drops those that the agent does not avoid, and returns how many are left. */
uint32_t lami_crowd_choose(crowd_look *look, uint32_t *found, uint32_t count);
void lami_crowd_ask(crowd_look *look, uint32_t member);

/* limits.c. Limits come in groups of LANES. The first leaves room for one more group. */
void lami_crowd_make_room(lam_crowd_limits *limits);
void lami_crowd_add_limit(lam_crowd_limits *limits, lam_vec2 toward, float bound);

/* The speed at which it may close a gap within one step, when the other may do the same. */
#define CROWD_CLOSABLE 0.48f

#endif
