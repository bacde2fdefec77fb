/* The inside of a crowd, and what its files share. */
#ifndef LAMINA_STEER_CROWD_PRIVATE_H
#define LAMINA_STEER_CROWD_PRIVATE_H

#include <lamina/techniques/steer/crowd.h>

#ifdef TUNE
extern float tune[32];
#define T(i, x) (tune[i] == tune[i] ? tune[i] : (x))
#else
#define T(i, x) (x)
#endif

enum {
    CROWD_TIERS = 8,
    CROWD_PUSHES = 4,
    CROWD_CELLS_PER_BODY = 4, /* at most */
    CROWD_LEAST_CELLS = 16,   /* that a tier may have besides */
    CROWD_LANES = 4,          /* neighbours that are weighed side by side, each into its own sum */
};

/* A body as its neighbours see it. */
typedef struct crowd_member {
    lam_crowd_body body;
    lam_vec2 wish;
    lam_vec2 goal;
    float claim;
    float rank;
    float jammed;
    float sight;
    uint32_t target;
    uint8_t role;
    bool stirring; /* it moves, or wishes to */
} crowd_member;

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

    crowd_member *added;
    uint32_t *cell_of; /* each added body's tier, and then its cell */

    crowd_tier tiers[CROWD_TIERS];
    uint32_t tier_count;
    uint32_t *starts; /* of each cell's bodies */
    crowd_member *members;
    float *x, *y, *radius;     /* theirs again, with CROWD_LANES to spare */
    uint32_t *stirring_before; /* how many of the earlier members are */
};

/* Counts on from one repeat to the next; the cell itself is this modulo the axis's count. */
static inline uint32_t crowd_cell_at(const crowd_axis *axis, float place) {
    const float farthest = 0x1p29f;
    const float cells = lam_clamp((place - axis->origin) * axis->cells_per_length, -farthest, farthest);
    const int32_t whole = (int32_t)cells;
    return (uint32_t)(whole - (cells < (float)whole));
}

static inline float crowd_share(float value) {
    return lam_clamp(value, 0, 1);
}

/* A neighbour with right of way that wishes to come closer. */
typedef struct crowd_push {
    lam_vec2 toward;
    lam_vec2 away;
    float speed;
    float deference;
    float rank;
} crowd_push;

/* One agent's view of its surroundings, for one step. */
typedef struct crowd_look {
    const lam_crowd *crowd;
    const lam_crowd_agent *agent;
    const lam_crowd_state *state;
    lam_crowd_limits *limits;
    lam_crowd_limits *comfort;
    lam_vec2 spacing;
    float full;
    float squeeze, contacts;
    bool moving;

    lam_vec2 position;
    lam_vec2 wanted;
    lam_vec2 ahead;  /* its direction, or zero */
    float per_step;  /* 1 / seconds */
    float per_beat;  /* a beat is the time in which it answers what happens next to it */
    float space;     /* as much as it has patience for */
    float near;      /* the gap within which a neighbour can hold it up */
    float horizon;   /* seconds */
    float rank;      /* with what it last inherited */
    float base_rank; /* without, and without its impatience */

    /* What it finds. */
    uint32_t seen;
    uint32_t overlaps;
    lam_vec2 swerve;  /* that would clear those ahead */
    lam_vec2 parting; /* from those that it overlaps */
    uint32_t push_count;
    crowd_push *pushes; /* by rising rank */
    float blocked;   /* from 0 to 1, by those ahead */
    float jammed;    /* the least of theirs */
    bool taken;      /* one of them has its goal */
    bool touching;
} crowd_look;

/* neighbours.c. The first is whether anybody within a distance moves. */
bool lami_crowd_is_stirred(const lam_crowd *crowd, lam_vec2 position, float distance);
void lami_crowd_look_round(crowd_look *look);

/* manners.c. Deals with a neighbour whose gap is below the look's `near`. */
void lami_crowd_meet(crowd_look *look, const crowd_member *other, lam_vec2 toward, float gap);

/* limits.c */
void lami_crowd_replace_limit(lam_crowd_limits *limits, lam_vec2 toward, float bound);

static inline void crowd_add_limit(lam_crowd_limits *limits, lam_vec2 toward, float bound) {
    if (limits->count == LAM_CROWD_MAX_LIMITS) {
        lami_crowd_replace_limit(limits, toward, bound);
        return;
    }
    limits->toward[limits->count] = toward;
    limits->bound[limits->count] = bound;
    limits->count += bound < limits->speed;
}

#endif
