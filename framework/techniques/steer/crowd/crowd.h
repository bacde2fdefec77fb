/* The inside of a crowd, and what its files share. */
#ifndef LAMINA_STEER_CROWD_PRIVATE_H
#define LAMINA_STEER_CROWD_PRIVATE_H

#include "lanes.h"
#include "tuning.h"

#include <lamina/techniques/steer/crowd.h>

enum {
    CROWD_TIERS = 8,
    CROWD_SLOTS_PER_BODY = 2, /* in the table of gatherings */
    CROWD_CELLS_PER_BODY = 8, /* at most */
    CROWD_LEAST_CELLS = 16,   /* that a tier may have besides */
};

/* A difference of 1 in priority outweighs all else that goes into a rank. */
#define CROWD_RANK_PER_PRIORITY 64.0f
#define CROWD_MOST_EARNED_RANK 10.0f
#define CROWD_PASSIVE_RANK 1e30f

/* Below this share of its speed, an agent with nowhere to go stands still. */
#define CROWD_STILL 0.02f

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
    bool parting;
    bool settled; /* it stands by choice, not for want of a way */
} crowd_details;

/* Those who stand at one goal. */
typedef struct crowd_gathering {
    lam_vec2 goal;
    lam_vec2 offsets; /* to it, summed */
    float radii_squared;
    uint32_t count;
} crowd_gathering;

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
    bool has_targets, has_gatherings;

    /* A hash table by goal. It is empty unless somebody stands beside one. */
    crowd_gathering *gatherings;
    uint32_t gathering_count;

    /* In the order of adding. */
    crowd_member *added;
    crowd_details *details;
    float *ranges;     /* in which they look in each step */
    uint32_t *cell_of; /* its tier at first */

    crowd_tier tiers[CROWD_TIERS];
    uint32_t tier_count;
    uint32_t cell_count;
    uint32_t *starts;     /* of each cell's bodies */
    uint32_t *cell_by_id; /* only a hint, for the cache */

    /* In the order of cells. */
    crowd_member *members; /* with LANES to spare */

    uint32_t *details_of;
    uint32_t *stirring_before; /* how many of the earlier members move, or want to */
};

/* A place in cells is first made positive, so that cutting off its fraction rounds it down. That
 * leaves a float a few bits of fraction, and cells need no sharper edges: a greater place never
 * gets a lesser cell. Places beyond, on either side, share the last cell. */
#define CROWD_FARTHEST_CELL 0x1p21f

/* Counts on from one repeat to the next; the cell itself is this modulo the axis's count. */
static inline uint32_t crowd_cell_at(const crowd_axis *axis, float place) {
    const float cells = (place - axis->origin) * axis->cells_per_length + CROWD_FARTHEST_CELL;
    return (uint32_t)(int32_t)lam_clamp(cells, 0, 2 * CROWD_FARTHEST_CELL);
}

static inline float crowd_share(float value) {
    return lam_clamp(value, 0, 1);
}

static inline bool crowd_is_zero(lam_vec2 vector) {
    return vector.x == 0 && vector.y == 0;
}

/* What an agent finds when it looks ahead, summed over its neighbours. */
typedef struct crowd_survey {
    lam_vec2 center; /* of the circle that it looks in, from its position */
    lam_vec2 course; /* the velocity that it wants, with its swerve */
    float per_horizon, per_throng_gap, per_speed_squared;
    bool asks_all; /* not only those who stand */

    float seen;
    lam_vec2 swerve; /* that would clear those ahead */
    lam_vec2 drift;  /* the leans of those nearby */
    lam_vec2 throng; /* their directions */
    float highest;   /* how far above its own is the highest rank that closes on it */
    float jammed;    /* the least of those ahead */
    bool parting;    /* one that is leaving a heap comes its way */
    bool obstructed; /* one of them will not move for it */
    bool taken;      /* one of them has its goal */
} crowd_survey;

/* One agent's step. */
typedef struct crowd_look {
    const lam_crowd *crowd;
    const lam_crowd_agent *agent;
    lam_crowd_state *state;
    lam_crowd_limits *limits;
    crowd_survey *survey; /* NULL in the steps between its plans */

    float beat, per_beat, per_step;
    float space;
    float range; /* from its centre, within which it minds a body's edge */
    lam_vec2 position;
    lam_vec2 offset; /* to its goal or its home; with neither, its wanted velocity */
    float distance;  /* FLT_MAX with neither */
    lam_vec2 wanted;
    lam_vec2 intent;    /* before it yields to anybody in this step */
    lam_vec2 off_walls; /* the directions away from those within a beat's walk, by nearness */
    bool moving;
    bool walled; /* a wall is within a beat's walk */

    /* What it finds in every step. */
    bool touching;
    float overlaps;    /* how many are deep, counting one with itself */
    lam_vec2 yielding; /* its share of keeping its distance from those close by */
} crowd_look;

/* From 0 to 1, and well apart for neighbouring numbers. */
static inline float crowd_scatter(uint32_t number) {
    return (float)((number * 0x9E3779B9U) >> 8) * 0x1p-24f;
}

static inline float crowd_horizon(const crowd_look *look) {
    return lam_or_default(look->agent->horizon, HORIZON_IN_BEATS * look->beat);
}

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

/* gatherings.c. The second is the offset by which one that is beside its goal should yet move. */
void lami_crowd_count_gatherings(lam_crowd *crowd);
lam_vec2 lami_crowd_way_into_gathering(const crowd_look *look);
bool lami_crowd_is_in_gathering(const crowd_look *look);

/* planning.c. Acts on the survey; `seconds` have passed since the last. */
void lami_crowd_plan(crowd_look *look, float seconds);

/* Members that lie in a row, and a bit for each that counts. */
typedef struct crowd_group {
    uint32_t first;
    uint32_t bits;
} crowd_group;

/* weigh.c */
void lami_crowd_weigh(crowd_look *look, const crowd_group *groups, uint32_t count);
void lami_crowd_weigh_and_survey(crowd_look *look, const crowd_group *groups, uint32_t count);

/* manners.c. The first clears the bits of those that the agent does not keep away from. */
void lami_crowd_choose(crowd_look *look, crowd_group *group);
void lami_crowd_ask(crowd_look *look, uint32_t member);

/* limits.c. Limits come in groups of LANES. The first leaves room for one more group. */
void lami_crowd_make_room(lam_crowd_limits *limits);
void lami_crowd_add_limit(lam_crowd_limits *limits, lam_vec2 toward, float bound);

/* The speed at which it may close a gap within one step, when the other may do the same. */
#define CROWD_CLOSABLE 0.48f

#endif
