/* A world's navigations, and what agents may ask of one while they update. */
#ifndef LAMINA_MOTION_NAVIGATION_H
#define LAMINA_MOTION_NAVIGATION_H

#include <lamina/core/self.h>
#include <lamina/layers/motion/navigation.h>
#include <lamina/techniques/navigate/flow.h>
#include <lamina/techniques/navigate/queue.h>

#define NAVIGATION_USUAL_NAME "ground"

enum {
    NAVIGATION_TALLIES = 16
};

/* Counts this tick's requests for one place. */
typedef struct navigation_tally {
    uint32_t place; /* a hash */
    uint32_t count;
} navigation_tally;

/* All that changes when a navigation gets a new map. */
typedef struct navigation_parts {
    lam_terrain *terrain;
    lam_mesh *mesh;
    lam_waypoints *waypoints;
    lam_pathfinder *finder;
    const lam_walls *walls; /* the finder's; NULL if it has none */
    lam_path_queue *queue;  /* by agent index */
    lam_flow_set *fields;   /* on a terrain */
    uint32_t budget;
    float grain; /* how far a body by a wall may be from where paths run: a cell's diagonal */
    bool has_danger;
} navigation_parts;

typedef struct navigation {
    navigation_parts parts;
    struct navigation_list *list;
    struct navigation *next;
    const char *name;
    navigation_tally tallies[NAVIGATION_TALLIES];
    lam_error trouble; /* of a search, until it can be reported */
} navigation;

typedef struct navigation_list {
    lam_world *world;
    lam_allocator allocator;
    navigation *first;
    navigation *usual; /* NULL until the game adds it */
} navigation_list;

navigation_list *lami_navigation_list(const lam_world *world);

void lami_navigation_report(lam_world *world, const navigation *ground, const lam_error *error);

/* requests.c. Each takes effect at the barrier. A fresh request drops the path that there was. */
void lami_navigation_request(lam_self *self, navigation *ground, const lam_path_query *query,
                             int32_t priority, bool fresh);
void lami_navigation_drop(lam_self *self, navigation *ground);
void lami_navigation_advance(lam_self *self, navigation *ground, lam_vec2 position, uint32_t next);
void lami_navigation_want_field(lam_self *self, navigation *ground, const lam_flow_wish *wish,
                                float seconds);

/* The field that would serve a query. */
static inline lam_flow_wish navigation_wish(const lam_path_query *query) {
    return (lam_flow_wish){.goal = query->to,
                           .radius = query->who.radius,
                           .caution = query->who.caution,
                           .snap = query->snap};
}

#endif
