/* Hashing, saving and restoring a whole world. */
#include "snapshot.h"
#include "detail.h"

#include <lamina/core/snapshot.h>

static const lam_archive_format format = {"LAMW", LAM_SNAPSHOT_VERSION, "snapshot"};

uint32_t lami_transfer_up_to(lam_archive *archive, uint32_t value, uint32_t most) {
    const uint64_t number = lam_archive_number(archive, value);
    if (number > most) {
        lami_archive_damaged(archive, "a number is out of range");
        return 0;
    }
    return (uint32_t)number;
}

void lami_archive_damaged(lam_archive *archive, const char *what) {
    lam_archive_fail(archive, LAM_BAD_DATA, "the snapshot is damaged: %s", what);
}

void lami_archive_out_of_memory(lam_archive *archive) {
    lam_archive_fail(archive, LAM_NO_MEMORY, "out of memory while restoring a snapshot");
}

int32_t lami_transfer_layer(const lam_world *world, lam_archive *archive, uint32_t position) {
    const bool loading = lam_archive_is_loading(archive);
    return lami_layer_find(
        world, lam_archive_text(archive, loading ? "" : world->def.layers.items[position]->name));
}

typedef struct clock_state {
    float tick_rate;
    lam_vec2 origin;
    lam_vec2 wrap;
    uint64_t seed;
    uint32_t tick;
    uint32_t spawned;
    double carry;
} clock_state;

static const lam_field clock_fields[] = {
    LAM_FIELD(clock_state, tick_rate, LAM_FLOAT), LAM_FIELD(clock_state, origin, LAM_VEC2),
    LAM_FIELD(clock_state, wrap, LAM_VEC2),       LAM_FIELD(clock_state, seed, LAM_UINT64),
    LAM_FIELD(clock_state, tick, LAM_UINT32),     LAM_FIELD(clock_state, spawned, LAM_UINT32),
    LAM_FIELD(clock_state, carry, LAM_DOUBLE),
};
static const lam_table clock_table = LAM_TABLE(clock_state, clock_fields);

static bool is_same_point(lam_vec2 first, lam_vec2 second) {
    return first.x == second.x && first.y == second.y;
}

static void transfer_clock(lam_world *world, lam_archive *archive) {
    lam_world_def *def = &world->def;
    clock_state state = {def->tick_rate,
                         def->plane.origin,
                         def->plane.wrap,
                         def->seed,
                         world->tick,
                         world->spawned,
                         archive->mode == LAM_ARCHIVE_HASH ? 0 : world->carry};
    lam_archive_values(archive, &clock_table, &state, 1);
    if (!lam_archive_is_loading(archive)) {
        return;
    }
    if (state.tick_rate != def->tick_rate) {
        lam_archive_fail(archive, LAM_BAD_DATA,
                         "the snapshot runs at %g ticks a second, but this world at %g",
                         (double)state.tick_rate, (double)def->tick_rate);
    } else if (!is_same_point(state.origin, def->plane.origin) ||
               !is_same_point(state.wrap, def->plane.wrap)) {
        lam_archive_fail(archive, LAM_BAD_DATA,
                         "the snapshot is of another plane, which wraps at %g by %g from (%g, %g)",
                         (double)state.wrap.x, (double)state.wrap.y, (double)state.origin.x,
                         (double)state.origin.y);
    } else if (!(fabs(state.carry) <= 1) || state.tick > LAMI_LAST_TICK) {
        lami_archive_damaged(archive, "its clock is out of range");
    }
    def->seed = state.seed;
    world->tick = state.tick;
    world->spawned = state.spawned;
    world->carry = state.carry;
}

static void transfer_switches(lam_world *world, lam_archive *archive) {
    if (lam_archive_is_loading(archive)) {
        memset(world->layer_off, 0, sizeof world->layer_off);
    }
    const uint32_t count = lam_archive_count(archive, world->layer_count, LAM_MAX_LAYERS);
    for (uint32_t i = 0; i < count; i++) {
        const int32_t layer = lami_transfer_layer(world, archive, i);
        const bool off = lam_archive_number(archive, layer >= 0 && world->layer_off[layer]) != 0;
        if (layer >= 0) {
            world->layer_off[layer] = off;
        }
    }
}

static bool is_state(const lami_holding *holding) {
    return !holding->is_code && holding->def.transfer;
}

/* `holding` is NULL when loading. */
static void transfer_resource(lam_world *world, const lami_holding *holding, lam_archive *archive) {
    const char *kind = lam_archive_text(archive, holding ? holding->def.kind : "");
    const char *name = lam_archive_text(archive, holding ? holding->def.name : "");
    if (!holding && lami_detail_owns(kind, name)) {
        /* The game does not add these: they come with its first viewpoints, or first levels. */
        lami_detail_open(world);
    }
    holding = holding ? holding : lami_holding_find(world, false, kind, name);
    if (!holding || !is_state(holding)) {
        lam_archive_fail(archive, LAM_BAD_DATA,
                         "the snapshot has the %s '%s', but this world does not; add it first",
                         kind, name);
        return;
    }
    const bool fixed = lam_archive_number(archive, holding->def.fixed) != 0;
    if (fixed != holding->def.fixed ||
        (fixed && lam_archive_number(archive, holding->fingerprint) != holding->fingerprint)) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the snapshot was made with a different %s '%s'",
                         kind, name);
    } else if (!fixed && lam_archive_is_ok(archive)) {
        holding->def.transfer(holding->def.data, archive);
    }
}

static bool is_added_state(const lami_holding *holding) {
    return is_state(holding) && !lami_detail_owns(holding->def.kind, holding->def.name);
}

/* The store of viewpoints is opened when first needed and never closed. Neither that it is open nor
 * its place among the resources is state, so it comes first, and only once they have been set. */
static void transfer_resources(lam_world *world, lam_archive *archive) {
    const lami_holding *viewpoints = lami_viewpoints_holding(world);
    uint32_t count = viewpoints != NULL;
    for (uint32_t i = 0; i < world->holding_count; i++) {
        count += is_added_state(&world->holdings[i]);
    }
    count = lam_archive_count(archive, count, UINT32_MAX);
    if (lam_archive_is_loading(archive)) {
        lami_viewpoints_unset(world);
        for (uint32_t i = 0; i < count && lam_archive_is_ok(archive); i++) {
            transfer_resource(world, NULL, archive);
        }
        return;
    }
    if (viewpoints) {
        transfer_resource(world, viewpoints, archive);
    }
    for (uint32_t i = 0; i < world->holding_count; i++) {
        if (is_added_state(&world->holdings[i])) {
            transfer_resource(world, &world->holdings[i], archive);
        }
    }
}

static lam_status transfer_world(lam_world *world, lam_archive *archive) {
    void (*const parts[])(lam_world *, lam_archive *) = {
        transfer_clock,       transfer_switches,  lami_transfer_bus,
        lami_transfer_agents, transfer_resources, lami_transfer_tags,
    };
    for (uint32_t i = 0; i < LAM_COUNT(parts) && lam_archive_is_ok(archive); i++) {
        parts[i](world, archive);
    }
    return lam_archive_end(archive);
}

uint64_t lam_world_hash(lam_world *world) {
    if (lami_guard_between_ticks(world, __func__) != LAM_OK) {
        return 0;
    }
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    transfer_world(world, &archive);
    return archive.hash;
}

lam_status lam_world_save(lam_world *world, lam_writer *writer) {
    const lam_status status = lami_guard_between_ticks(world, __func__);
    if (status != LAM_OK) {
        return status;
    }
    if (!writer) {
        return lam_world_report(world, LAM_INVALID, "lam_world_save: the writer is NULL");
    }
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, writer);
    if (transfer_world(world, &archive) != LAM_OK) {
        return lam_world_report(world, archive.error.status, "%s", archive.error.message);
    }
    return LAM_OK;
}

static void prune_listeners(lam_world *world) {
    for (uint32_t i = 0; i < world->bus.topic_count; i++) {
        lami_listeners_prune(world, world->bus.topics[i]);
    }
}

/* Loads in place. The way back is made ready first, and needs no more memory once it is. */
static void load_or_undo(lam_world *world, lam_archive *wanted) {
    const lam_allocator *allocator = lami_allocator(world);
    lam_writer backup = {*allocator};
    lam_archive way_back;
    lam_archive_begin_save(&way_back, &format, &backup);
    if (transfer_world(world, &way_back) == LAM_OK) {
        lam_archive_begin_load(&way_back, &format, backup.bytes, backup.size, allocator);
        if (lam_archive_is_ok(&way_back)) {
            prune_listeners(world);
            const bool had_detail = world->detail != NULL;
            if (transfer_world(world, wanted) != LAM_OK) {
                if (!had_detail) {
                    lami_detail_close(world);
                }
                transfer_world(world, &way_back);
            } else {
                lam_archive_end(&way_back);
            }
            lami_detail_rebuild(world);
            lam_writer_release(&backup);
            return;
        }
        lam_archive_end(&way_back);
    }
    lam_archive_fail(wanted, way_back.error.status, "%s", way_back.error.message);
    lam_archive_end(wanted);
    lam_writer_release(&backup);
}

/* The way back is a snapshot too, so it alone would leave everything without a cause. */
static void load_or_keep_causes(lam_world *world, lam_archive *wanted) {
    lam_writer causes = {*lami_allocator(world)};
    if (world->tracing && lami_causes_save(world, &causes, &wanted->error) != LAM_OK) {
        lam_archive_end(wanted);
    } else {
        load_or_undo(world, wanted);
        if (world->tracing && !lam_archive_is_ok(wanted)) {
            lami_causes_restore(world, causes.bytes, causes.size, NULL);
        }
    }
    lam_writer_release(&causes);
}

static void announce_restore(lam_world *world) {
    for (uint32_t i = 0; i < world->holding_count; i++) {
        const lam_resource_def resource = world->holdings[i].def;
        if (resource.restored) {
            resource.restored(world, resource.data);
        }
    }
    for (uint32_t i = 0; i < world->layer_count; i++) {
        const lam_layer_def *layer = world->def.layers.items[i];
        if (layer->restored) {
            layer->restored(world, layer->user);
        }
    }
}

lam_status lam_world_restore(lam_world *world, const void *bytes, size_t size) {
    const lam_status status = lami_guard_between_ticks(world, __func__);
    if (status != LAM_OK) {
        return status;
    }
    lam_archive wanted;
    if (lam_archive_begin_load(&wanted, &format, bytes, size, lami_allocator(world)) == LAM_OK) {
        load_or_keep_causes(world, &wanted);
    } else {
        lam_archive_end(&wanted);
    }
    if (!lam_archive_is_ok(&wanted)) {
        return lam_world_report(world, wanted.error.status, "%s", wanted.error.message);
    }
    prune_listeners(world);
    lami_causes_forget(world);
    announce_restore(world);
    /* A layer that the snapshot's agents did not have starts now. */
    lami_world_settle(world);
    return LAM_OK;
}
