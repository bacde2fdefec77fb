/* What a world holds for levels of detail, and what it can be asked about them. */
#include "../techniques/bits.h"
#include "detail.h"

enum {
    LEAST_CAPACITY = 64
};

static const char resource_kind[] = "viewpoints";
static const char resource_name[] = "detail";

/* ---- Memory ---- */

static void release_arrays(const lami_detail *detail) {
    const lam_allocator *allocator = &detail->allocator;
    const uint32_t count = detail->capacity;
    lam_release(allocator, detail->rises_at, count, sizeof *detail->rises_at);
    lam_release(allocator, detail->sets, (size_t)count / 64 * LAMI_SETS, sizeof(uint64_t));
    lam_release(allocator, detail->dormitory.bunks, count, sizeof(lami_bunk));
    lam_release(allocator, detail->dormitory.buckets, count, sizeof(uint32_t));
}

static void destroy(void *data) {
    const lam_allocator allocator = ((lami_detail *)data)->allocator;
    release_arrays(data);
    lam_release(&allocator, data, 1, sizeof(lami_detail));
}

static bool grow(lami_detail *detail, uint32_t places) {
    const lam_allocator *allocator = &detail->allocator;
    lami_detail grown = *detail;
    for (grown.capacity = LEAST_CAPACITY; grown.capacity < places;) {
        grown.capacity *= 2;
    }
    const size_t count = grown.capacity;
    grown.rises_at = lam_allocate(allocator, count, sizeof *grown.rises_at);
    grown.sets = lam_allocate(allocator, count / 64 * LAMI_SETS, sizeof(uint64_t));
    grown.dormitory.bunks = lam_allocate(allocator, count, sizeof(lami_bunk));
    grown.dormitory.buckets = lam_allocate(allocator, count, sizeof(uint32_t));
    if (!grown.rises_at || !grown.sets || !grown.dormitory.bunks || !grown.dormitory.buckets) {
        release_arrays(&grown);
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        grown.rises_at[i] = i < detail->capacity ? detail->rises_at[i] : lami_out_of_reach();
    }
    for (uint32_t set = 0; detail->capacity > 0 && set < LAMI_SETS; set++) {
        memcpy(lami_detail_set(&grown, set), lami_detail_set(detail, set), detail->capacity / 8);
    }
    release_arrays(detail);
    *detail = grown;
    return true;
}

bool lami_detail_reserve(lam_world *world, uint32_t places) {
    if (!world->detail || places <= world->detail->capacity) {
        return true;
    }
    if (!grow(world->detail, places)) {
        return false;
    }
    lami_dormitory_refill(world);
    return true;
}

lam_status lami_detail_open(lam_world *world) {
    if (world->detail) {
        return LAM_OK;
    }
    lami_detail *detail = lam_allocate(lami_allocator(world), 1, sizeof *detail);
    if (!detail) {
        return lami_out_of_memory(world, "preparing levels of detail");
    }
    detail->allocator = *lami_allocator(world);
    const lam_resource_def def = {resource_kind, resource_name, detail, lami_viewpoints_transfer,
                                  .destroy = destroy};
    const lam_status status = grow(detail, world->place_count)
                                  ? lam_resource_add(world, &def)
                                  : lami_out_of_memory(world, "preparing levels of detail");
    if (status == LAM_OK) {
        world->detail = detail;
    } else {
        destroy(detail);
    }
    return status;
}

void lami_detail_close(lam_world *world) {
    if (world->detail) {
        world->holding_count--;
        destroy(world->detail);
        world->detail = NULL;
    }
}

bool lami_detail_owns(const char *kind, const char *name) {
    return strcmp(kind, resource_kind) == 0 && strcmp(name, resource_name) == 0;
}

const lami_holding *lami_viewpoints_holding(const lam_world *world) {
    return world->detail && world->detail->has_viewpoints
               ? lami_holding_find(world, false, resource_kind, resource_name)
               : NULL;
}

/* ---- Asking ---- */

static lam_selection selection_of(const lam_world *world, uint32_t set) {
    const lami_detail *detail = world->detail;
    const bool any = detail && detail->set_counts[set] > 0;
    return (lam_selection){any ? lami_detail_set(detail, set) : NULL, world->place_count};
}

lam_selection lam_world_awake(const lam_world *world) {
    return selection_of(world, LAMI_DORMANT_SET);
}

lam_selection lam_world_in_full(const lam_world *world, const char *layer) {
    const int32_t index = world->detail ? lami_layer_find(world, layer) : -1;
    return selection_of(world, index >= 0 ? (uint32_t)index : LAMI_DORMANT_SET);
}

uint32_t lam_selection_find(const lam_selection *selection, uint32_t index) {
    while (selection->left_out && index < selection->count) {
        const uint64_t selected = ~selection->left_out[index / 64] >> index % 64;
        if (selected != 0) {
            index += (uint32_t)lowest_bit(selected);
            break;
        }
        index = (index | 63U) + 1;
    }
    return index < selection->count ? index : selection->count;
}

const char *lam_agent_level(const lam_world *world, lam_agent agent) {
    const lami_place *place = lami_place_of(world, agent);
    const lami_ladder *ladder = place ? place->archetype->ladder : NULL;
    return ladder ? ladder->levels[lami_level_of(place->archetype, place->row)].text : "";
}

lam_detail_statistics lam_world_detail_statistics(const lam_world *world) {
    lam_detail_statistics statistics = {0};
    if (!world || lami_is_updating(world)) {
        return statistics;
    }
    for (uint32_t i = 0; i < world->lane_count; i++) {
        statistics.turns += world->lanes[i].turns;
    }
    if (world->detail) {
        statistics.dormant = world->detail->set_counts[LAMI_DORMANT_SET];
        statistics.reviews = world->detail->reviews;
    }
    return statistics;
}
