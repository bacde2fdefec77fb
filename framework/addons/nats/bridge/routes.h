/* What a definition lets in and out. */
#ifndef LAMINA_BRIDGE_ROUTES_H
#define LAMINA_BRIDGE_ROUTES_H

#include "codec.h"

/* One word of a list, with the topic or the signal that it names, if either. */
typedef struct lami_route {
    const char *name;
    lam_topic topic;
    lam_signal signal;
    const lam_table *table;
    lam_listener listener; /* of a topic that goes out */
} lami_route;

typedef struct lami_route_list {
    lami_route *items;
    uint32_t count;
} lami_route_list;

typedef struct lami_routes {
    lam_arena arena;
    const char *channel, *name, *peer;
    lami_route_list topics_in, topics_out, never_stale;
    lami_route_list signals_in, signals_out;
    lami_route_list sources_in, sources_out;
    uint64_t *agents; /* sorted; NULL for any */
    uint32_t agent_count;
    struct lami_bound *bounds;
    uint32_t bound_count;
    const char *(*refuse)(void *user, const lam_world *world, const lam_bridge_item *item);
    void *user;
} lami_routes;

/* Release the arena, whatever the result. */
lam_status lami_routes_read(lami_routes *routes, lam_world *world, const lam_bridge_def *def,
                            lam_error *error);

const lami_route *lami_route_find(const lami_route_list *list, const char *name);
bool lami_routes_list_agent(const lami_routes *routes, uint64_t id);

/* For an item that has been opened. */
bool lami_routes_expect(const lami_routes *routes, const lami_parcel *parcel,
                        lami_refusal *refusal);

/* For one that has been decoded. A write that names no source is given the first. */
bool lami_routes_admit(const lami_routes *routes, const lam_world *world, lami_parcel *parcel,
                       lami_refusal *refusal);

#endif
