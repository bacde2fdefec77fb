/* The spatial index of a world's bodies. */
#include "world.h"

void lami_index_refresh(lam_world *world) {
    if (!world->index_stale) {
        return;
    }
    lam_spatial_item *items = lam_spatial_begin(world->index, world->place_count);
    if (!items) {
        lami_out_of_memory(world, "indexing the bodies, so queries find nothing for now");
        return;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->place_count; i++) {
        if (world->places[i].has_body) {
            const lam_body *body = &world->bodies[i];
            items[count++] = (lam_spatial_item){body->position, body->radius, i, body->tags};
        }
    }
    lam_spatial_build(world->index, count);
    world->index_stale = false;
}

const lam_spatial *lam_world_index(const lam_world *world) {
    return world->index;
}

typedef struct harvest {
    const lam_agent *agents;
    lam_agent *found;
    uint32_t capacity;
    uint32_t count;
} harvest;

static bool gather(void *context, const lam_spatial_item *item, lam_vec2 offset) {
    (void)offset;
    harvest *so_far = context;
    if (so_far->count < so_far->capacity) {
        so_far->found[so_far->count] = so_far->agents[item->id];
    }
    so_far->count++;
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
    lami_index_refresh(world);
    harvest result = {world->agents, found, found ? capacity : 0};
    lam_spatial_query(world->index, filter, gather, &result);
    return result.count;
}
