/* The spatial index of a world's bodies. */
#include "detail.h"

#include <lamina/techniques/space/spatial_rows.h>

enum {
    AGENTS_PER_CHANGE = 8 /* with more changes than this allows, building it all is as quick */
};

/* Only a body with no radius may be none at all, so the places seldom have to be read. */
static inline bool has_body(const lam_world *world, uint32_t agent) {
    return world->bodies[agent].radius > 0 || world->places[agent].has_body;
}

/* Returns whether the list of bodies is as it was. */
static bool build(const lam_world *world, lam_spatial *index, uint32_t count) {
    const lam_body *bodies = world->bodies;
    if (count == 0) {
        return true;
    }
    /* Between ticks the game may have other uses for its job system. */
    const lam_spatial_rows rows = {&bodies->position, &bodies->radius, &bodies->tags,
                                   sizeof *bodies, world->ticking ? &world->timed_jobs : NULL};
    return lam_spatial_build_rows(index, &rows, count);
}

static uint32_t list_bodies(const lam_world *world, uint32_t *chosen) {
    const lam_selection awake = lam_world_awake(world);
    uint32_t count = 0;
    for (uint32_t i = 0; lam_selection_seek(&awake, &i); i++) {
        if (has_body(world, i)) {
            chosen[count++] = i;
        }
    }
    return count;
}

void lami_index_refresh(lam_world *world) {
    lami_index *index = &world->index;
    if (!index->whole_stale && index->change_count == 0) {
        return;
    }
    for (; index->change_count > 0; index->change_count--) {
        world->places[index->changes[index->change_count - 1]].changed = false;
    }
    const uint32_t share = world->place_count / AGENTS_PER_CHANGE;
    index->change_capacity = share < LAMI_MAX_CHANGES ? share : LAMI_MAX_CHANGES;
    uint32_t *chosen = lam_spatial_begin_rows(index->whole, world->place_count);
    index->whole_stale = !chosen || !lam_spatial_begin_rows(index->recent, index->change_capacity);
    if (index->whole_stale) {
        lami_out_of_memory(world, "indexing the bodies, so queries find nothing for now");
        return;
    }
    if (index->listed_among != world->place_count || world->place_count == 0) {
        index->listed = list_bodies(world, chosen);
    }
    index->listed_among = build(world, index->whole, index->listed) ? world->place_count : 0;
}

void lami_index_offer(lam_world *world) {
    lami_index *index = &world->index;
    if (world->lane_count > 2) {
        lami_index_refresh(world);
        return;
    }
    /* The room is made now, so that a layer which asks late does not allocate in a warm tick. */
    if (index->whole_stale && !lam_spatial_begin_rows(index->whole, world->place_count)) {
        lami_out_of_memory(world, "making room to index the bodies");
    }
    index->due = world;
}

static void refresh_recent(lam_world *world) {
    lami_index *index = &world->index;
    /* The room was made with the whole index. */
    uint32_t *chosen = lam_spatial_begin_rows(index->recent, index->change_count);
    const lam_selection awake = lam_world_awake(world);
    uint32_t count = 0;
    for (uint32_t i = 0; i < index->change_count; i++) {
        if (lam_selection_has(&awake, index->changes[i]) && has_body(world, index->changes[i])) {
            chosen[count++] = index->changes[i];
        }
    }
    build(world, index->recent, count);
    index->recent_stale = false;
}

typedef struct relay {
    const lami_place *places;
    lam_spatial_visitor *visit;
    void *context;
} relay;

static bool visit_unchanged(void *context, const lam_spatial_item *item, lam_vec2 offset) {
    const relay *onward = context;
    return onward->places[item->id].changed || onward->visit(onward->context, item, offset);
}

static void query_awake(lam_world *world, const lam_spatial_filter *filter,
                        lam_spatial_visitor *visit, void *context) {
    const lami_index *index = &world->index;
    if (index->whole_stale) {
        lami_index_refresh(world);
    }
    if (index->change_count == 0) {
        lam_spatial_query(index->whole, filter, visit, context);
        return;
    }
    if (index->recent_stale) {
        refresh_recent(world);
    }
    lam_spatial_query(index->whole, filter, visit_unchanged,
                      &(relay){world->places, visit, context});
    lam_spatial_query(index->recent, filter, visit, context);
}

void lami_index_query(lam_world *world, const lam_spatial_filter *filter,
                      lam_spatial_visitor *visit, void *context) {
    query_awake(world, filter, visit, context);
    lami_dormitory_query(world, filter, visit, context);
}

const lam_spatial *lam_world_index(const lam_world *world) {
    lam_world *due = world->index.due;
    if (due) {
        due->index.due = NULL;
        lami_index_refresh(due);
    }
    return world->index.whole;
}

/* The matches of lowest index so far, as a heap with the highest of them on top. */
typedef struct harvest {
    const lam_agent *agents;
    lam_agent *found;
    uint32_t capacity;
    uint32_t count;
} harvest;

static void replace_top(lam_agent *heap, uint32_t count, lam_agent agent) {
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1].index > heap[child].index;
        if (heap[child].index < agent.index) {
            break;
        }
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = agent;
}

static bool gather(void *context, const lam_spatial_item *item, lam_vec2 offset) {
    (void)offset;
    harvest *so_far = context;
    lam_agent *heap = so_far->found;
    uint32_t at = so_far->count++;
    if (at < so_far->capacity) {
        for (; at > 0 && heap[(at - 1) / 2].index < item->id; at = (at - 1) / 2) {
            heap[at] = heap[(at - 1) / 2];
        }
        heap[at] = so_far->agents[item->id];
    } else if (so_far->capacity > 0 && item->id < heap[0].index) {
        replace_top(heap, so_far->capacity, so_far->agents[item->id]);
    }
    return true;
}

uint32_t lam_world_query(lam_world *world, const lam_spatial_filter *filter, lam_agent *found,
                         uint32_t capacity) {
    if (lami_guard(world, __func__) != LAM_OK) {
        return 0;
    }
    if (!filter || !lami_is_point(filter->center) || !(filter->radius >= 0)) {
        lam_world_report(world, LAM_INVALID,
                         "lam_world_query: the center must be finite, and the radius not negative");
        return 0;
    }
    harvest result = {world->agents, found, found ? capacity : 0};
    lami_index_query(world, filter, gather, &result);
    for (uint32_t left = result.count < capacity ? result.count : capacity; found && left > 1;) {
        const lam_agent highest = found[0];
        left--;
        replace_top(found, left, found[left]);
        found[left] = highest;
    }
    return result.count;
}
