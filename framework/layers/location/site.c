/* A world's objects, triggers and trails: their order in a tick, and where the bodies last were. */
#include "plan.h"

#include <lamina/core/resource.h>

#include <string.h>

static const char site_kind[] = "location";
static const char site_name[] = "site";

static const lam_field track_fields[] = {
    LAM_FIELD(whereabouts, agent, LAM_HANDLE),
    LAM_FIELD(whereabouts, position, LAM_VEC2),
};
static const lam_table track_table = LAM_TABLE(whereabouts, track_fields);

location_site *lami_site_of(const lam_world *world) {
    return lam_resource_find(world, site_kind, site_name);
}

lam_status lami_site_to_change(lam_world *world, const char *call, location_site **site) {
    *site = lami_site_of(world);
    if (!*site) {
        lam_world_report(world, LAM_INVALID, "%s: the world has no location layer", call);
        return LAM_INVALID;
    }
    /* Naming is refused just when any change is, and this name is known already. */
    return lam_world_name(world, (*site)->layer->name).id != 0 ? LAM_OK : LAM_BUSY;
}

bool lami_location_tags(lam_world *world, const char *names, lam_tags *tags) {
    *tags = lam_world_tags(world, names);
    return *tags != 0 || !lam_word_next(&names, &(lam_word){{0}});
}

/* A game may have put a copy of the layer in its world. */
static const lam_layer_def *find_layer(const lam_world *world) {
    const lam_layer_def *layer = NULL;
    for (uint32_t i = 0;
         (layer = lam_world_layer(world, i)) && layer->declare != lami_location_declare;) {
        i++;
    }
    return layer ? layer : lam_location_layer();
}

bool lami_location_view(const lam_world *world, lam_agent agent, lam_view *view) {
    return lam_agent_view(world, agent, find_layer(world), view) && view->running;
}

uint32_t lami_list_transfer_count(lam_archive *archive, const lam_allocator *allocator, void *items,
                                  uint32_t count, uint32_t *capacity, size_t size) {
    const uint32_t saved = lam_archive_count(archive, count, UINT32_MAX);
    count = lam_archive_is_loading(archive) ? saved : count;
    if (count > *capacity && !lam_reserve(allocator, items, capacity, count, size)) {
        lam_archive_fail(archive, LAM_NO_MEMORY, "out of memory while restoring triggers");
        return 0;
    }
    return count;
}

/* ---- Where the bodies were ---- */

bool lami_site_last_place(const location_site *site, lam_agent agent, lam_vec2 *position) {
    const whereabouts *track =
        agent.index < site->tracks.count ? &site->tracks.items[agent.index] : NULL;
    if (!track || !lam_agent_equal(track->agent, agent)) {
        return false;
    }
    *position = track->position;
    return true;
}

lam_status lam_agent_teleported(lam_world *world, lam_agent agent) {
    location_site *site = NULL;
    const lam_status status = lami_site_to_change(world, __func__, &site);
    if (status != LAM_OK) {
        return status;
    }
    if (!lam_agent_exists(world, agent)) {
        return lam_world_report(world, LAM_STALE, "%s: agent %u is gone", __func__,
                                (unsigned)agent.index);
    }
    if (agent.index < site->tracks.count) {
        site->tracks.items[agent.index] = (whereabouts){0};
    }
    return LAM_OK;
}

static bool note_places(location_site *site) {
    lam_tags laying = 0;
    for (uint32_t i = 0; i < site->trails.count; i++) {
        laying |= site->trails.items[i].tags;
    }
    const lam_roster roster = lam_world_roster(site->world);
    const bool follows_any = site->book.zones.count > 0 || site->trails.count > 0;
    site->tracks.count = 0;
    site->tracked_at = follows_any ? lam_world_tick(site->world) : 0;
    if (!follows_any || !LIST_RESERVE(&site->allocator, site->tracks, roster.count)) {
        return !follows_any;
    }
    site->tracks.count = roster.count;
    for (uint32_t i = 0; i < roster.count; i++) {
        const lam_body *body = &roster.bodies[i];
        const bool is_followed = (body->tags & laying) != 0 || book_follows(&site->book, body);
        site->tracks.items[i] =
            is_followed ? (whereabouts){roster.agents[i], body->position} : (whereabouts){0};
    }
    for (uint32_t i = 0; i < site->cast.count; i++) {
        const lam_view *view = &site->cast.items[i];
        const location_plan *plan = view->plan;
        if (plan->trigger_count > 0 || plan->lay_count > 0) {
            site->tracks.items[view->agent.index] =
                (whereabouts){view->agent, view->body->position};
        }
    }
    return true;
}

static void save_tracks(location_site *site, lam_archive *archive) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < site->tracks.count; i++) {
        count += !lam_agent_is_null(site->tracks.items[i].agent);
    }
    lam_archive_count(archive, count, LAM_MAX_AGENTS);
    for (uint32_t i = 0; i < site->tracks.count; i++) {
        if (!lam_agent_is_null(site->tracks.items[i].agent)) {
            lam_archive_values(archive, &track_table, &site->tracks.items[i], 1);
        }
    }
}

/* The world's agents are loaded by now, so they bound the indices. */
static void load_tracks(location_site *site, lam_archive *archive) {
    const uint32_t count = lam_archive_count(archive, 0, LAM_MAX_AGENTS);
    site->tracks.count = 0;
    for (uint32_t i = 0; i < count && lam_archive_is_ok(archive); i++) {
        whereabouts track = {0};
        lam_archive_values(archive, &track_table, &track, 1);
        const uint32_t index = track.agent.index;
        if (index < site->tracks.count || index >= lam_world_roster(site->world).count ||
            !location_is_point(track.position)) {
            lam_archive_fail(archive, LAM_BAD_DATA,
                             "the snapshot is damaged: a body's last place makes no sense");
        } else if (!LIST_RESERVE(&site->allocator, site->tracks, (size_t)index + 1)) {
            lam_archive_fail(archive, LAM_NO_MEMORY, "out of memory while restoring triggers");
        } else {
            while (site->tracks.count < index) {
                site->tracks.items[site->tracks.count++] = (whereabouts){0};
            }
            site->tracks.items[site->tracks.count++] = track;
        }
    }
}

/* ---- A tick ---- */

static bool view_member(const location_site *site, const view_list *list, lam_agent agent,
                        lam_view *view) {
    return lam_agent_view(site->world, agent, site->layer, view) && view->running &&
           (list == &site->bookers
                ? ((const location_plan *)view->plan)->reserves
                : plan_is_cast(view->plan) && lam_agent_body(site->world, agent));
}

static bool gather(const location_site *site, view_list *list) {
    if (!site->is_stale) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < list->count; i++) {
            kept += view_member(site, list, list->items[i].agent, &list->items[kept]);
        }
        list->count = kept;
        return true;
    }
    const lam_roster roster = lam_world_roster(site->world);
    list->count = 0;
    for (uint32_t i = 0; i < roster.count; i++) {
        lam_view view;
        if (view_member(site, list, roster.agents[i], &view)) {
            if (!LIST_RESERVE(&site->allocator, *list, (size_t)list->count + 1)) {
                return false;
            }
            list->items[list->count++] = view;
        }
    }
    return true;
}

void lami_site_run(location_site *site) {
    /* The layer has been switched off, and who knows which way the bodies went meanwhile. */
    if (lam_world_tick(site->world) - site->tracked_at > 1) {
        site->tracks.count = 0;
    }
    site->is_stale = !gather(site, &site->cast) || !gather(site, &site->bookers);
    site->has_booked = !site->is_stale && lami_positions_run(site);
    site->board.is_ready = !site->is_stale && lami_board_run(site);
    site->book.is_ready = site->board.is_ready && lami_book_find_tags(&site->book, site->world) &&
                          lami_book_run(site);
    if (site->book.is_ready) {
        lami_trails_run(site);
    } else {
        /* The next tick sweeps from where the bodies last were, so no crossing is lost. */
        site->tracked_at = lam_world_tick(site->world);
    }
    if (!site->book.is_ready || !note_places(site) || !site->has_booked) {
        lam_world_report(site->world, LAM_NO_MEMORY,
                         "out of memory for smart objects, positions, triggers or trails");
    }
}

/* ---- The resource ---- */

static void transfer_site(void *data, lam_archive *archive) {
    location_site *site = data;
    lami_book_transfer(&site->book, &site->allocator, archive);
    site->tracked_at = (uint32_t)lam_archive_number(archive, site->tracked_at);
    site->was_loaded = lam_archive_is_loading(archive);
    if (site->was_loaded) {
        load_tracks(site, archive);
    } else {
        save_tracks(site, archive);
    }
}

/* A snapshot of a world without this layer has no triggers. */
static void restore_site(lam_world *world, void *data) {
    (void)world;
    location_site *site = data;
    site->is_stale = true;
    if (!site->was_loaded) {
        site->book.placed.count = site->book.stays.count = site->book.rests.count = 0;
        site->book.last_number = 0;
        site->tracks.count = site->tracked_at = 0;
    }
}

static void destroy_site(void *data) {
    location_site *site = data;
    const lam_allocator allocator = site->allocator;
    LIST_RELEASE(&allocator, site->cast);
    LIST_RELEASE(&allocator, site->bookers);
    lam_bookings_destroy(site->bookings);
    LIST_RELEASE(&allocator, site->trails);
    LIST_RELEASE(&allocator, site->tracks);
    LIST_RELEASE(&allocator, site->board.objects);
    LIST_RELEASE(&allocator, site->board.bids);
    LIST_RELEASE(&allocator, site->book.placed);
    LIST_RELEASE(&allocator, site->book.stays);
    LIST_RELEASE(&allocator, site->book.rests);
    LIST_RELEASE(&allocator, site->book.zones);
    LIST_RELEASE(&allocator, site->book.brushes);
    LIST_RELEASE(&allocator, site->book.next_stays);
    lam_spatial_destroy(site->board.index);
    lam_spatial_destroy(site->book.index);
    lam_release(&allocator, site, 1, sizeof *site);
}

lam_status lami_site_attach(lam_world *world, void *user) {
    (void)user;
    location_site *site = lam_allocate(lam_world_allocator(world), 1, sizeof *site);
    if (!site) {
        return lam_world_report(world, LAM_NO_MEMORY, "out of memory for the location layer");
    }
    *site = (location_site){world, *lam_world_allocator(world), find_layer(world),
                            lam_usage_topic(world)};
    const lam_resource_def resource = {site_kind,
                                       site_name,
                                       site,
                                       transfer_site,
                                       .destroy = destroy_site,
                                       .restored = restore_site};
    lam_status status =
        site->usage.id != 0 ? lami_book_attach(&site->book, world) : lam_world_error(world)->status;
    status = status == LAM_OK ? lam_resource_add(world, &resource) : status;
    if (status != LAM_OK) {
        destroy_site(site);
    }
    return status;
}
