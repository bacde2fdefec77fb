/* Levels of detail. An agent's level is state by its name, in the fact `detail`, and so are the
 * viewpoints. All else here is worked out from those. */
#ifndef LAMINA_CORE_PRIVATE_DETAIL_H
#define LAMINA_CORE_PRIVATE_DETAIL_H

#include "world.h"

#include <lamina/base/form.h>

/* How far from a viewpoint's position, or else from its view, a test may pass. Negative for never.
 */
typedef struct lami_reach {
    float within;
    float margin;
} lami_reach;

static inline lami_reach lami_out_of_reach(void) {
    return (lami_reach){-1, -1};
}

static inline lami_reach lami_reach_join(lami_reach first, lami_reach second) {
    return (lami_reach){lam_max(first.within, second.within), lam_max(first.margin, second.margin)};
}

typedef struct lami_level {
    const char *text;
    lam_name name;
    lami_reach limits; /* 0 where there is no test */
    lami_reach slack;
    const lam_expression *when;
    lami_reach rises_at; /* of all the levels above it */
    uint32_t stand_ins;  /* a bit for each layer */
    bool any_sleeps;
    bool dormant;
} lami_level;

/* An archetype's levels. */
typedef struct lami_ladder {
    lami_level levels[LAM_MAX_DETAIL_LEVELS];
    uint32_t count;
    uint32_t linger; /* in ticks */
    uint32_t fact;   /* the offset of a lami_rung */
    bool has_conditions;
} lami_ladder;

typedef struct lami_rung {
    lam_name level;
    uint32_t until; /* it does not drop before this tick */
} lami_rung;

/* A viewpoint, widened by its lead. */
typedef struct lami_sight {
    lam_vec2 position;
    lam_vec2 ahead;  /* the unit vector of its heading */
    float sweep;     /* how far it goes */
    float extent;    /* no part of its view is further from `position` */
    lam_vec2 corner; /* of a rectangle around it, with x along `ahead` */
    float range;     /* or a cone, if this is above 0 */
    lam_vec2 edge;   /* its unit vector, likewise */
} lami_sight;

typedef struct lami_bunk {
    int32_t column;
    int32_t row;
    uint32_t next; /* indices plus 1 */
    uint32_t previous;
} lami_bunk;

/* The dormant bodies, in a hashed grid. Unlike the world's index it is never built anew for a
 * change, so those who lie still cost nothing. */
typedef struct lami_dormitory {
    lami_bunk *bunks;  /* by agent index */
    uint32_t *buckets; /* as many as bunks: a power of two */
    uint32_t count;
    uint32_t count_when_sized;
    float cell;
    float largest; /* radius */
} lami_dormitory;

enum {
    LAMI_DORMANT_SET =
        LAM_MAX_LAYERS, /* follows each layer's set, of the dormant and its stand-ins */
    LAMI_UNSETTLED_SET, /* those who may drop a level, or have conditions to rise by */
    LAMI_SETS,
};

/* Made when it is first needed. */
typedef struct lami_detail {
    lam_allocator allocator;
    lam_viewpoint viewpoints[LAM_MAX_VIEWPOINTS];
    lami_sight sights[LAM_MAX_VIEWPOINTS];
    uint32_t viewpoint_count;
    bool has_viewpoints; /* they have been set, if only to none */

    uint32_t capacity;    /* of the arrays by agent index */
    lami_reach *rises_at; /* that of each agent's level */
    uint64_t *sets;       /* LAMI_SETS sets of `capacity` bits */
    uint32_t set_counts[LAMI_SETS];
    lami_dormitory dormitory;
    uint64_t reviews;
} lami_detail;

static inline uint64_t *lami_detail_set(const lami_detail *detail, uint32_t set) {
    return detail->sets + (size_t)set * (detail->capacity / 64);
}

static inline bool lami_is_dormant(const lam_world *world, uint32_t agent) {
    return world->detail &&
           (lami_detail_set(world->detail, LAMI_DORMANT_SET)[agent / 64] >> agent % 64 & 1U);
}

/* ---- detail_store.c ---- */

/* Makes the world's lami_detail if it has none. Reports a failure. */
lam_status lami_detail_open(lam_world *world);

/* Undoes that, if it has been done and no resource has been added since. */
void lami_detail_close(lam_world *world);

/* Whether a resource is the one that lami_detail_open() adds. */
bool lami_detail_owns(const char *kind, const char *name);

/* That resource, or NULL while no viewpoints have been set. */
const lami_holding *lami_viewpoints_holding(const lam_world *world);

bool lami_detail_reserve(lam_world *world, uint32_t places);

/* ---- detail.c ---- */

/* Gives a new agent its level, before its layers start. */
void lami_detail_admit(lam_world *world, uint32_t agent);
void lami_detail_dismiss(lam_world *world, uint32_t agent);

/* Raises an agent at once if its place, or a fact that the game has just set, calls for that. */
void lami_detail_reconsider(lam_world *world, uint32_t agent);

/* Begins a tick, in a world that has a lami_detail. */
void lami_detail_review(lam_world *world);

/* Works out the levels and every alarm again, after a restore. */
void lami_detail_rebuild(lam_world *world);

/* The same after a reload, whose new tests nothing else might bring to those at the last level. */
void lami_detail_reload(lam_world *world);

/* ---- detail_compile.c ---- */

extern const lam_form lami_detail_form;

void lami_detail_declare(lam_builder *builder);
void lami_detail_bind(lam_builder *builder);
void lami_detail_describe(const lam_world *world, const lami_archetype *archetype,
                          lam_writer *text);

/* ---- viewpoints.c ---- */

void lami_viewpoints_unset(lam_world *world);
void lami_viewpoints_transfer(void *data, lam_archive *archive);

/* Whether a body passes the tests for any one viewpoint. A limit of 0 is no test. */
bool lami_viewpoints_reach(const lam_world *world, const lam_body *body, lami_reach limits);

/* Whether either test passes, for a body at `offset` from the sight's position. */
bool lami_sight_reaches(const lami_sight *sight, lam_vec2 wrap, lam_vec2 offset, float radius,
                        lami_reach reach);

/* Nothing further than this from a viewpoint's position can pass such tests. */
static inline float lami_sight_radius(const lami_sight *sight, lami_reach reach) {
    return lam_max(reach.within < 0 ? -1 : sight->sweep + reach.within,
                   reach.margin < 0 ? -1 : sight->extent + reach.margin);
}

/* ---- dormitory.c ---- */

/* Each is for an agent that has a body, and is in the dormant set while it is here. */
void lami_dormitory_enter(lam_world *world, uint32_t agent);
void lami_dormitory_leave(lam_world *world, uint32_t agent);
void lami_dormitory_refill(lam_world *world);

/* As lami_index_query(). The visitor may wake the agent that it is given, and cannot end it. */
void lami_dormitory_query(const lam_world *world, const lam_spatial_filter *filter,
                          lam_spatial_visitor *visit, void *context);

#endif
