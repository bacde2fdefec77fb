/* The order of a tick, and how frames of any length become ticks. */
#include "detail.h"

/* A frame this close to a whole tick counts as one, so that rounding in the caller's clock does not
 * put off a tick to the next frame. */
static const double tick_tolerance = 1e-4;

static void run_layer(lam_world *world, int32_t layer) {
    const lam_layer_def *def = world->def.layers.items[layer];
    uint32_t lanes = 0;
    const bool on = !world->layer_off[layer];
    if (on) {
        if (def->before) {
            lami_index_offer(world);
            def->before(world, def->user);
        }
        lami_index_offer(world);
        lami_facts_publish(world, layer);
        world->layer = layer;
        lanes = lami_pass_run(world, layer);
        world->index.due = NULL;
    }
    world->layer = layer;
    lami_mailbox_clear(&world->bus.mailboxes[layer]);
    lami_taps_flush(world, lanes);
    lami_commands_apply(world, lanes);
    if (on && def->after) {
        def->after(world, def->user);
    }
    lami_bus_deliver(world, lanes);
}

static lam_status run_tick(lam_world *world) {
    if (world->tick >= LAMI_LAST_TICK) {
        return lam_world_report(world, LAM_LIMIT, "the world's clock has run out at tick %u",
                                world->tick);
    }
    const double start = lam_clock_seconds();
    world->ticking = true;
    if (world->tracing) {
        lami_causes_begin_tick(world);
    }
    world->tick_status = LAM_OK;
    world->tick++;
    world->layer = -1;
    world->bus.budget_left = world->def.message_budget;
    if (world->detail) {
        lami_detail_review(world);
    }
    lami_bus_deliver(world, 0);

    double mark = lam_clock_seconds();
    for (uint32_t layer = 0; layer < world->layer_count; layer++) {
        run_layer(world, (int32_t)layer);
        const double now = lam_clock_seconds();
        world->times.layer_seconds[layer] += now - mark;
        if (world->taps.spans) {
            lami_taps_tell_span(world,
                                &(lam_span){LAM_SPAN_LAYER, layer, .start = mark, .end = now});
        }
        mark = now;
    }
    world->layer = LAM_MAX_LAYERS;
    lami_warn_of_idle_agents(world);
    lami_rush_watch(world);
    const double end = lam_clock_seconds();
    lami_taps_tell_span(world, &(lam_span){LAM_SPAN_TICK, .start = start, .end = end});
    if (world->tracing) {
        lami_causes_end_tick(world);
    }
    world->ticking = false;
    world->times.seconds += end - start;

    const lam_status status = world->tick_status;
    if (world->def.after_tick) {
        world->def.after_tick(world->def.user, world);
    }
    return status;
}

/* The game tells us of its bodies once a frame, so the frame's later ticks work from a guess. */
static void coast(lam_world *world) {
    const lam_selection awake = lam_world_awake(world);
    for (uint32_t i = 0; lam_selection_seek(&awake, &i); i++) {
        if (world->places[i].has_body && world->places[i].body_tick <= world->tick) {
            lam_body moved = world->bodies[i];
            moved.position = lam_vec2_advance(moved.position, moved.velocity, world->tick_seconds);
            moved.heading += moved.spin * world->tick_seconds;
            if (!lami_body_fault(&moved)) {
                world->bodies[i] = moved;
                lami_index_note(world, i);
            }
        }
    }
}

static lam_status guard_ticking(lam_world *world, const char *call) {
    const lam_status status = lami_guard_between_ticks(world, call);
    if (status == LAM_OK && world->advancing) {
        return lam_world_report(world, LAM_BUSY, "%s was called from after_tick", call);
    }
    return status;
}

static lam_status run_ticks(lam_world *world, uint32_t count) {
    lam_status first = LAM_OK;
    world->advancing = true;
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0) {
            coast(world);
        }
        const lam_status status = run_tick(world);
        first = first == LAM_OK ? status : first;
    }
    world->advancing = false;
    return first;
}

lam_status lam_world_step(lam_world *world) {
    const lam_status status = guard_ticking(world, __func__);
    return status == LAM_OK ? run_ticks(world, 1) : status;
}

lam_status lam_world_advance(lam_world *world, double seconds) {
    const lam_status status = guard_ticking(world, __func__);
    if (status != LAM_OK) {
        return status;
    }
    if (!(seconds >= 0) || isinf(seconds)) {
        return lam_world_report(world, LAM_INVALID,
                                "lam_world_advance: a frame cannot last %g seconds", seconds);
    }
    const double owed = world->carry + seconds * (double)world->def.tick_rate;
    const double whole = floor(owed + tick_tolerance);
    const bool behind = whole > world->def.catch_up;
    world->carry = behind ? 0 : owed - whole;
    return run_ticks(world, behind ? world->def.catch_up : (uint32_t)(whole > 0 ? whole : 0));
}
