/* Signals, from the game's side. */
#include "board.h"

/* NULL, and reported, if the agent has no such source, or the game may not write it. */
static const lami_source *find_source(lam_world *world, const char *call, const board *agent,
                                      lam_signal signal, const char *name, bool own) {
    const lami_port *port = port_of(agent, signal);
    for (uint32_t i = 0; name && i < port->count; i++) {
        const lami_source *source = port->sources[i];
        if (strcmp(source->name, name) == 0 && (!own || source->writer == LAMI_BY_GAME)) {
            return source;
        }
    }
    lam_world_report(world, LAM_NOT_FOUND, "%s: archetype '%s' has no source '%s' of signal '%s'%s",
                     call, agent->archetype->name, name ? name : "", lam_signal_name(world, signal),
                     own ? " for the game; list it in the archetype's `sources`" : "");
    return NULL;
}

/* What each of the game's three calls begins with. */
static lam_status reach(lam_world *world, const char *call, lam_agent handle, lam_signal signal,
                        const char *name, bool own, board *agent, const lami_source **source) {
    lami_place *place = NULL;
    const lam_status status = lami_guard_agent(world, call, handle, &place);
    if (status != LAM_OK) {
        return status;
    }
    *agent = board_at(world, place);
    *source = find_source(world, call, agent, signal, name, own);
    return *source ? LAM_OK : LAM_NOT_FOUND;
}

lam_status lam_signal_write(lam_world *world, lam_agent agent, lam_signal signal,
                            const char *source, const lam_write *write) {
    board target;
    const lami_source *found = NULL;
    const lam_status status = reach(world, __func__, agent, signal, source, true, &target, &found);
    if (status != LAM_OK) {
        return status;
    }
    if (!is_good_write(found, write)) {
        lam_error error;
        lami_signal_complain(found, write, &error);
        return lam_world_report(world, LAM_INVALID, "lam_signal_write: %s", error.message);
    }
    if (world->tracing) {
        lami_signal_trace(&target, &world->lanes[0], found,
                          write->cause.id ? write->cause : world->heard);
    }
    /* The game's turn comes before a tick's layers, so its hold counts from the next tick. */
    store(&target, found, write,
          write->hold > 0 ? world->tick + 1 + lam_world_ticks_in(world, write->hold) : LAMI_NEVER);
    return LAM_OK;
}

lam_status lam_signal_withdraw(lam_world *world, lam_agent agent, lam_signal signal,
                               const char *source) {
    board target;
    const lami_source *found = NULL;
    const lam_status status = reach(world, __func__, agent, signal, source, true, &target, &found);
    if (status == LAM_OK) {
        claim_of(&target, found)->expires = 0;
    }
    return status;
}

lam_status lam_signal_inhibit(lam_world *world, lam_agent agent, lam_signal signal,
                              const char *source, float seconds) {
    board target;
    const lami_source *found = NULL;
    const lam_status status = reach(world, __func__, agent, signal, source, false, &target, &found);
    if (status != LAM_OK) {
        return status;
    }
    if (!lami_is_duration(seconds)) {
        return lam_world_report(world, LAM_INVALID,
                                "lam_signal_inhibit: '%s' cannot be inhibited for %g seconds",
                                found->name, (double)seconds);
    }
    inhibit(&target, found, seconds);
    return LAM_OK;
}

lam_winner lam_signal_read(const lam_world *world, lam_agent agent, lam_signal signal, void *value,
                           size_t size) {
    const lami_signal *found = world ? lami_signal_of(world, signal) : NULL;
    if (!found || !value || size != found->shape.size) {
        return read_nothing(value, size);
    }
    const lami_place *place = lami_place_of(world, agent);
    if (!place || lami_is_updating(world)) {
        memcpy(value, found->neutral, size);
        return (lam_winner){0};
    }
    const board target = board_at(world, place);
    return read_winner(&target, found, value);
}

/* The neutral value, zero, is already in place. */
static inline void read_control(const board *agent, lam_signal signal, void *value, size_t size) {
    const lami_port *port = port_of(agent, signal);
    const lami_source *best = choose(agent, port);
    if (best && port->blend) {
        lami_signal_blend(*agent, port, value);
    } else if (best) {
        memcpy(value, agent->signals + best->value, size);
    }
}

lam_drive lam_agent_drive(const lam_world *world, lam_agent agent) {
    float steer = 0;
    float throttle = 0;
    lam_vec2 velocity = {0, 0};
    uint32_t buttons = 0;
    const lami_place *place = lami_place_of(world, agent);
    if (place && !lami_is_updating(world)) {
        const board target = board_at(world, place);
        read_control(&target, LAM_SIGNAL_STEER, LAM_PAYLOAD(steer));
        read_control(&target, LAM_SIGNAL_THROTTLE, LAM_PAYLOAD(throttle));
        read_control(&target, LAM_SIGNAL_VELOCITY, LAM_PAYLOAD(velocity));
        read_control(&target, LAM_SIGNAL_BUTTONS, LAM_PAYLOAD(buttons));
    }
    return (lam_drive){
        .steer = steer, .throttle = throttle, .velocity = velocity, .buttons = buttons};
}

bool lam_signal_inspect(const lam_world *world, lam_agent agent, lam_signal signal, uint32_t index,
                        lam_source_info *info) {
    const lami_place *place = lami_place_of(world, agent);
    if (!place || lami_is_updating(world)) {
        return false;
    }
    const board target = board_at(world, place);
    const lami_port *port = port_of(&target, signal);
    if (index >= port->count) {
        return false;
    }
    const lami_source *source = port->sources[index];
    const lam_standing standing = standing_of(&target, source);
    *info = (lam_source_info){
        source->name,
        lami_writer_name(world, source->writer),
        standing,
        is_written(&target, source) ? priority_of(&target, source) : source->priority,
        target.signals + source->value,
        lami_cause_read(place->archetype, place->row, source->cause),
    };
    return true;
}
