/* The inside of a crowd, and what its files share. */
#ifndef LAMINA_STEER_CROWD_PRIVATE_H
#define LAMINA_STEER_CROWD_PRIVATE_H

#include "lanes.h"
#include "tuning.h"

#include <lamina/techniques/steer/crowd.h>

#include <float.h>

enum {
    CROWD_TIERS = 8,
    CROWD_BATCH = 512,        /* bodies to a job */
    CROWD_SLOTS_PER_BODY = 2, /* in the table of gatherings */
    CROWD_FEW = 3,            /* so many at one goal are no gathering */
    CROWD_CELLS_PER_BODY = 3, /* at most */
    CROWD_LEAST_CELLS = 16,   /* that a tier may have besides */
    CROWD_SIFTED = 8,         /* bodies that are tested at once */
    CROWD_LISTED = 7,         /* neighbours that fit a list */
    CROWD_FETCHED = 3,        /* of those, for a step */
    CROWD_ABREAST = 8,
};

/* What is known of an id without a look at its body. */
enum crowd_mark {
    CROWD_PRESENT = 1 << 0,
    CROWD_STIRS = 1 << 1, /* it moves, or wants to */
    CROWD_HUNTS = 1 << 2,
    CROWD_HUNTED = 1 << 3,
    CROWD_CLAIMS = 1 << 4, /* it stands at a goal */
    CROWD_LOOKS = 1 << 5,  /* it has a list of those close by */
    CROWD_PLANS = 1 << 6,  /* or of those ahead too */
};

/* A difference of 1 in priority outweighs all else that goes into a rank. */
#define CROWD_RANK_PER_PRIORITY 64.0f
#define CROWD_MOST_EARNED_RANK 10.0f
#define CROWD_PASSIVE_RANK 1e30f

/* Below this share of its speed, an agent with nowhere to go stands still. */
#define CROWD_STILL 0.02f

/* As shares of the two radii: the gap that is never closed, so that rounding makes no overlap, and
 * an overlap so deep that the two may move through each other to get apart. */
static const float SKIN = 0.01f;
static const float DEEP = 0.15f;

/* Its space grows with the other's size, until the two radii make this many of its own. */
static const float MOST_REACH = 8;

/* With more of its yielding than this done in one step, a packed crowd would tremble. */
static const float MOST_CONTACT_GAIN = 0.45f;

/* Most want just their top speed, give or take rounding, and need not be held to it twice. */
static const float NEARLY_TOP_SPEED = 1.001f;

/* The share of its radius that it keeps off walls, so that a gap of just its width is no wedge. */
static const float WALL_FIT = 0.99f;

/* Edges whose angle has a smaller sine than this are parallel, and cannot cut each other. */
static const float PARALLEL = 1e-4f;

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
    lam_vec2 goal;
    float claim;
    uint32_t target;
    float jammed;
    bool parting;
    bool settled; /* it stands by choice, not for want of a way */
} crowd_details;

/* The others that a search in a circle would find, in its order. Zeros follow the last. */
typedef struct crowd_list {
    union {
        uint32_t ids[CROWD_LISTED];
        struct { /* until it has been searched */
            uint32_t nobody[LANES];
            lam_vec2 center;
        };
    };
    float radius; /* 0 if they did not fit */
} crowd_list;

/* What a build needs to know of a body at each of its stages in turn. */
typedef union crowd_note {
    float range;
    uint32_t cell;
    uint32_t claims; /* on the goal that it was first to claim */
} crowd_note;

/* Some bodies, summed up. */
typedef struct crowd_census {
    uint32_t count;
    float smallest, largest; /* radii */
    float ranges;
    lam_vec2 least, most;
} crowd_census;

static inline crowd_census crowd_no_census(void) {
    return (crowd_census){0, FLT_MAX, 0, 0, {FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX}};
}

static inline void crowd_add_census(crowd_census *sum, const crowd_census *part) {
    sum->count += part->count;
    sum->smallest = lam_min(sum->smallest, part->smallest);
    sum->largest = lam_max(sum->largest, part->largest);
    sum->ranges += part->ranges;
    sum->least =
        (lam_vec2){lam_min(sum->least.x, part->least.x), lam_min(sum->least.y, part->least.y)};
    sum->most = (lam_vec2){lam_max(sum->most.x, part->most.x), lam_max(sum->most.y, part->most.y)};
}

static inline void crowd_count_in(crowd_census *sum, lam_vec2 position, float radius, float range) {
    crowd_add_census(
        sum, &(crowd_census){1, radius, radius, lam_max(range, 2 * radius), position, position});
}

/* The bodies of CROWD_BATCH ids in a row. It fills a cache line, which one worker has to itself. */
typedef struct crowd_batch {
    _Alignas(64) crowd_census census;
    uint32_t claims;
    bool has_gatherings;
} crowd_batch;

/* Those who stand at one goal. */
typedef struct crowd_gathering {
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
    lam_vectors vectors;

    void *block; /* holds all the arrays */
    uint32_t capacity;
    uint32_t last_id;
    uint32_t count; /* of those present */

    /* By id. Id 0 is nobody, and fills the lanes that are left over. */
    crowd_member *members;
    crowd_details *details;
    crowd_list *lists;
    uint8_t *marks;
    crowd_note *notes;

    crowd_batch *batches;
    uint32_t batch_count;
    uint32_t *present; /* each batch's ids, from a multiple of CROWD_BATCH */

    crowd_tier tiers[CROWD_TIERS];
    uint32_t tier_count;
    uint32_t *starts; /* of each cell's bodies */

    /* In the order of cells, with CROWD_SIFTED to spare. */
    float *xs, *ys, *radii;
    uint32_t *ids;

    /* A hash table by goal, of the first id to claim each. It is empty unless somebody stands
     * beside one. */
    uint32_t *claimants;
    uint32_t claimant_slots;
    crowd_gathering *gatherings;
};

/* The ids of a batch's bodies. */
static inline uint32_t *crowd_present(const lam_crowd *crowd, uint32_t batch) {
    return crowd->present + (size_t)batch * CROWD_BATCH;
}

/* A place in cells is first made positive, so that cutting off its fraction rounds it down. That
 * leaves a float a few bits of fraction, and cells need no sharper edges: a greater place never
 * gets a lesser cell. Places beyond, on either side, share the last cell. */
#define CROWD_FARTHEST_CELL 0x1p21f

/* Counts on from one repeat to the next; a cell itself is this, cut off, modulo its axis's count.
 */
static inline lanes crowd_cells_at(lanes places, lanes origins, lanes cells_per_length) {
    const lanes cells = lanes_add(lanes_multiply(lanes_subtract(places, origins), cells_per_length),
                                  lanes_all(CROWD_FARTHEST_CELL));
    return lanes_min(lanes_max(cells, lanes_all(0)), lanes_all(2 * CROWD_FARTHEST_CELL));
}

/* The first id from `at` on with one of some marks, or one past the last. */
static inline uint32_t crowd_next_marked(const lam_crowd *crowd, uint32_t at, uint8_t marks) {
    for (uint64_t eight; at + sizeof eight <= crowd->last_id; at += sizeof eight) {
        memcpy(&eight, crowd->marks + at, sizeof eight);
        if ((eight & marks * UINT64_C(0x0101010101010101)) != 0) {
            break;
        }
    }
    while (at <= crowd->last_id && (crowd->marks[at] & marks) == 0) {
        at++;
    }
    return at;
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
    lam_vec2 ahead;  /* from there to the centre of the circle that it plans in */
    lam_vec2 offset; /* to its goal or its home; with neither, its wanted velocity */
    float distance;  /* FLT_MAX with neither */
    lam_vec2 wanted;
    lam_vec2 intent;    /* before it yields to anybody in this step */
    lam_vec2 off_walls; /* the directions away from those within a beat's walk, by nearness */
    bool moving;
    bool walled; /* a wall is within a beat's walk */

    /* What it finds in every step. */
    bool touching;
    float overlaps;    /* how many are deep */
    lam_vec2 yielding; /* its share of keeping its distance from those close by */
} crowd_look;

/* From 0 to 1, and well apart for neighbouring numbers. */
static inline float crowd_scatter(uint32_t number) {
    return (float)((number * 0x9E3779B9U) >> 8) * 0x1p-24f;
}

static inline float crowd_horizon(const crowd_look *look) {
    return lam_or_default(look->agent->horizon, HORIZON_IN_BEATS * look->beat);
}

/* It goes by its last step's lean, which is known when the lists are made. */
static inline lam_vec2 crowd_ahead(const lam_crowd_state *state) {
    return lam_vec2_scale(state->lean, state->sight);
}

/* The radius of the circle that it plans in, which holds all that is within `close` of it too. */
static inline float crowd_planning_radius(const lam_crowd_state *state, lam_vec2 ahead,
                                          float close) {
    return lam_max(state->range + state->sight, close + lam_vec2_length(ahead));
}

static inline lam_vec2 crowd_place(const lam_crowd *crowd, lam_vec2 point) {
    return LAM_RARELY(crowd->wraps) ? lam_plane_wrap(&crowd->plane, point) : point;
}

/* Whether it may treat some of its neighbours differently from the rest. */
static inline bool crowd_is_choosy(const lam_crowd_agent *agent, uint32_t marks) {
    return (agent->tags | agent->ignored | agent->target | (marks & CROWD_HUNTED)) != 0;
}

/* An agent's neighbours lie anywhere in memory. */
static inline void crowd_fetch_listed(const lam_crowd *crowd, const crowd_list *list) {
    for (uint32_t i = 0; i < CROWD_FETCHED; i++) {
        lam_prefetch(&crowd->members[list->ids[i]], 1);
    }
}

/* The gap within which an agent asks those ahead about their goals and queues. */
static inline float crowd_asking_gap(const crowd_look *look) {
    return look->space +
           (look->state->role == LAM_CROWD_BESIDE ? 2.0f : 1.0f) * look->agent->body.radius;
}

/* The shortest way to four places, all of which lie within the plane. */
static inline lanes crowd_shorten(lanes difference, float wrap) {
    const lanes over = lanes_where(lanes_below(lanes_all(wrap / 2), difference), lanes_all(wrap));
    const lanes under = lanes_where(lanes_below(difference, lanes_all(-wrap / 2)), lanes_all(wrap));
    return lanes_add(lanes_subtract(difference, over), under);
}

static inline lanes2 crowd_offsets(const lam_crowd *crowd, lanes2 from, lanes2 to) {
    const lanes2 offset = lanes2_subtract(to, from);
    return LAM_RARELY(crowd->wraps) ? (lanes2){crowd_shorten(offset.x, crowd->plane.wrap.x),
                                               crowd_shorten(offset.y, crowd->plane.wrap.y)}
                                    : offset;
}

/* cells.c */
void lami_crowd_sort(lam_crowd *crowd, const lam_jobs *jobs);

#ifdef LAM_HAS_AVX2
/* abreast.c. Takes the usual step for up to CROWD_ABREAST that may well be due one, in a plane that
 * does not wrap. Returns a bit for each that it has left untouched. */
LAM_TARGET_AVX2 uint32_t lami_crowd_walk_abreast(const lam_crowd *crowd,
                                                 lam_crowd_walker *const *given, uint32_t count,
                                                 const lam_walls *walls, float seconds);
#endif

/* lists.c. A job, for a batch in the order of cells. */
void lami_crowd_list_neighbours(void *context, uint32_t batch);

/* neighbours.c. The first is whether anybody in sight moves. */
bool lami_crowd_is_stirred(crowd_look *look);
void lami_crowd_look_round(crowd_look *look);

/* Deals with some that have been found, and says whether to go on. */
typedef bool crowd_taker(crowd_look *look, uint32_t *ids, uint32_t count);

/* Hands over all others who reach into a circle `ahead` of the agent. False if the taker stops it.
 */
bool lami_crowd_search(crowd_look *look, lam_vec2 ahead, float radius, crowd_taker *take);

/* gatherings.c. The second is the offset by which one that is beside its goal should yet move. */
void lami_crowd_count_gatherings(lam_crowd *crowd, uint32_t claims);
lam_vec2 lami_crowd_way_into_gathering(const crowd_look *look);
bool lami_crowd_is_in_gathering(const crowd_look *look);

/* planning.c. Acts on the survey; `seconds` have passed since the last. */
void lami_crowd_plan(crowd_look *look, float seconds);

/* weigh.c. Zeros follow the ids, up to a multiple of LANES. */
void lami_crowd_weigh(crowd_look *look, const uint32_t *ids, uint32_t count);
void lami_crowd_weigh_and_survey(crowd_look *look, const uint32_t *ids, uint32_t count);

/* manners.c. The first is whether an agent simply keeps away from each of a list. The second keeps
 * the ids of those that it does keep away from, and counts them. */
bool lami_crowd_avoids_all(const lam_crowd *crowd, const lam_crowd_agent *agent,
                           const crowd_list *list);
uint32_t lami_crowd_choose(crowd_look *look, uint32_t *ids, uint32_t count);
void lami_crowd_ask(crowd_look *look, uint32_t id);
bool lami_crowd_is_goal_vacant(crowd_look *look);
lam_vec2 lami_crowd_way_round_target(const crowd_look *look);

/* limits.c. Leaves room for LANES more. */
void lami_crowd_make_room(lam_crowd_limits *limits);

/* There must be room. One that the agent is too slow to break is not kept. */
static inline void crowd_add_limit(lam_crowd_limits *limits, lam_vec2 toward, float bound) {
    const uint32_t count = limits->count;
    limits->toward_x[count] = toward.x;
    limits->toward_y[count] = toward.y;
    limits->bound[count] = bound;
    limits->count = count + (bound < limits->speed);
}

/* The speed at which it may close a gap within one step, when the other may do the same. */
#define CROWD_CLOSABLE 0.48f

#endif
