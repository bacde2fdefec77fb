/* What the layer keeps for a whole world's objects, triggers and trails. */
#ifndef LAMINA_LOCATION_SITE_H
#define LAMINA_LOCATION_SITE_H

#include "board.h"
#include "trigger_book.h"

/* Where a body was in the last tick. */
typedef struct whereabouts {
    lam_agent agent; /* null if that is not known */
    lam_vec2 position;
} whereabouts;

typedef struct kept_trail {
    lam_trail *trail;
    lam_tags tags;
} kept_trail;

typedef LIST(lam_view) view_list;

typedef struct location_site {
    lam_world *world;
    lam_allocator allocator;
    const lam_layer_def *layer;
    lam_topic usage;

    /* The running agents that want, offer, carry or lay, by index. The views are made anew for each
     * tick. The list is stale when another may have joined it. */
    view_list cast;
    view_list bookers; /* likewise, those that reserve positions */
    bool is_stale;

    lam_bookings *bookings; /* made anew from the agents' facts; NULL until it is needed */
    bool has_booked;        /* in this tick, memory sufficed */
    object_board board;
    trigger_book book;
    LIST(kept_trail) trails;

    /* State: by agent index, for those that a trigger or a trail follows. */
    LIST(whereabouts) tracks;
    uint32_t tracked_at; /* the tick */
    bool was_loaded;     /* within a restore */
} location_site;

lam_status lami_site_attach(lam_world *world, void *user);

/* NULL if the world has no location layer. */
location_site *lami_site_of(const lam_world *world);

/* Reports a world that has none, or is busy. */
lam_status lami_site_to_change(lam_world *world, const char *call, location_site **site);

/* As lam_world_tags(), but an empty list is no failure. */
bool lami_location_tags(lam_world *world, const char *names, lam_tags *tags);

/* Ahead of the agents' updates. */
void lami_site_run(location_site *site);

/* Whether an agent's last place is known. If not, `position` is left alone. */
bool lami_site_last_place(const location_site *site, lam_agent agent, lam_vec2 *position);

/* Whether the agent has this layer, and it is running. */
bool lami_location_view(const lam_world *world, lam_agent agent, lam_view *view);

void lami_trails_run(location_site *site);

/* Serves those who have asked for positions. False if memory ran out. */
bool lami_positions_run(location_site *site);

#endif
