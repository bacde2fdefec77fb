/* Declaring signals, and finding them by name. */
#include "cursor.h"

static lam_status check_def(lam_world *world, const lam_signal_def *def, lami_shape *shape,
                            lam_error *error) {
    if (!def->table) {
        return lam_error_set(error, LAM_INVALID, "it needs a field table");
    }
    const lam_status status = lami_shape_make(shape, def->table, &world->arena, error);
    if (status != LAM_OK) {
        return status;
    }
    if (def->blend && !shape->only_floats) {
        return lam_error_set(error, LAM_INVALID, "only floats and vectors can be blended");
    }
    if (def->neutral && !lami_shape_accepts(shape, def->neutral, shape->size)) {
        return lam_error_set(error, LAM_INVALID, "its neutral value is NaN or infinite");
    }
    return LAM_OK;
}

static lam_status add_signal(lam_world *world, const lam_signal_def *def, lam_error *error) {
    lami_shape shape = {0};
    const lam_status status = check_def(world, def, &shape, error);
    if (status != LAM_OK) {
        return status;
    }
    lami_signal *signal = lam_arena_allocate(&world->arena, 1, sizeof *signal);
    void *neutral = lam_arena_allocate(&world->arena, 1, shape.size);
    if (!signal || !neutral ||
        !lami_reserve(lami_allocator(world), &world->signals, &world->signal_capacity,
                      world->signal_count + 1, sizeof(lami_signal *))) {
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory");
    }
    const lam_signal handle = {world->signal_count + 1};
    const char *name = lam_names_add(&world->signal_names, def->name, handle.id, error);
    if (!name) {
        return error->status;
    }
    if (def->neutral) {
        memcpy(neutral, def->neutral, shape.size);
    }
    *signal = (lami_signal){name, handle, shape, neutral, def->blend};
    world->signals[world->signal_count++] = signal;
    return LAM_OK;
}

static bool is_alike(const lami_signal *signal, const lam_signal_def *def) {
    return lami_tables_match(signal->shape.table, def->table) && signal->blend == def->blend &&
           (!def->neutral || lam_table_equal(def->table, signal->neutral, def->neutral));
}

lam_signal lam_signal_declare(lam_world *world, const lam_signal_def *def) {
    if (lami_guard(world, __func__) != LAM_OK) {
        return (lam_signal){0};
    }
    if (!def || !def->name) {
        lam_world_report(world, LAM_INVALID, "a signal needs a name");
        return (lam_signal){0};
    }
    const lami_signal *known = lami_signal_of(world, lam_signal_find(world, def->name));
    if (known && is_alike(known, def)) {
        return known->handle;
    }
    lam_error error = {LAM_INVALID, "it is already declared in another way"};
    if (known || add_signal(world, def, &error) != LAM_OK) {
        lam_world_report(world, error.status, "signal '%s': %s", def->name, error.message);
        return (lam_signal){0};
    }
    return (lam_signal){world->signal_count};
}

lam_signal lam_signal_find(const lam_world *world, const char *name) {
    lam_signal signal = {0};
    if (world && name) {
        lam_names_find(&world->signal_names, name, &signal.id);
    }
    return signal;
}

const char *lam_signal_name(const lam_world *world, lam_signal signal) {
    const lami_signal *found = world ? lami_signal_of(world, signal) : NULL;
    return found ? found->name : "";
}
