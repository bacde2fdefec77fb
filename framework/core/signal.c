/* Signals: writing a source, and choosing the winner among them. */
#include "cursor.h"

/* One agent's signals. */
typedef struct board {
    const lam_world *world;
    const lami_archetype *archetype;
    uint8_t *signals;
    uint32_t row;
} board;

static board board_at(const lam_world *world, const lami_place *place) {
    return (board){world, place->archetype,
                   lami_cell(&place->archetype->columns[LAMI_SIGNALS], place->row), place->row};
}

static board board_of(const lami_cursor *cursor) {
    return (board){cursor->self.world, cursor->archetype, cursor->signals, cursor->row};
}

static lami_claim *claim_of(const board *agent, const lami_source *source) {
    return (lami_claim *)(agent->signals + source->claim);
}

static bool is_written(const board *agent, const lami_source *source) {
    const bool turn_has_come = source->writer <= agent->world->layer;
    return agent->world->tick + turn_has_come <= claim_of(agent, source)->expires;
}

static bool is_inhibited(const board *agent, const lami_source *source) {
    const uint32_t inhibited = claim_of(agent, source)->inhibited;
    return inhibited != 0 && inhibited >= agent->world->tick;
}

static inline bool is_live(const board *agent, const lami_source *source) {
    const lami_claim *claim = claim_of(agent, source);
    const uint32_t tick = agent->world->tick;
    return tick + (source->writer <= agent->world->layer) <= claim->expires &&
           (claim->inhibited == 0 || claim->inhibited < tick);
}

static inline int32_t priority_of(const board *agent, const lami_source *source) {
    const int64_t sum = (int64_t)source->priority + claim_of(agent, source)->priority;
    return (int32_t)(sum > INT32_MAX ? INT32_MAX : sum < INT32_MIN ? INT32_MIN : sum);
}

static const lami_port *port_of(const board *agent, lam_signal signal) {
    static const lami_port unused = {0};
    const lami_archetype *archetype = agent->archetype;
    return signal.id - 1 < archetype->port_count ? &archetype->ports[signal.id - 1] : &unused;
}

static inline const lami_source *choose(const board *agent, const lami_port *port) {
    if (port->count <= 1) {
        return port->count == 1 && is_live(agent, port->sources[0]) ? port->sources[0] : NULL;
    }
    const lami_claim *claims = (const lami_claim *)(agent->signals + port->claims);
    const uint32_t tick = agent->world->tick;
    const lami_source *best = NULL;
    for (uint32_t i = 0; i < port->count; i++) {
        /* Most lapsed long ago, which shows without a look at the source. */
        if (claims[i].expires < tick) {
            continue;
        }
        const lami_source *source = port->sources[i];
        if (is_live(agent, source) &&
            (!best || priority_of(agent, source) > priority_of(agent, best))) {
            best = source;
        }
    }
    return best;
}

LAMI_APART static void blend(board whose, const lami_port *port, const lami_shape *shape,
                             uint8_t *value) {
    const board *agent = &whose;
    for (uint32_t part = 0; part < shape->float_count; part++) {
        /* In doubles, so that no finite weights and values can overflow. */
        double sum = 0;
        double weights = 0;
        for (uint32_t i = 0; i < port->count; i++) {
            const lami_source *source = port->sources[i];
            if (is_live(agent, source)) {
                float written;
                memcpy(&written, agent->signals + source->value + shape->floats[part],
                       sizeof written);
                sum += (double)written * (double)claim_of(agent, source)->weight;
                weights += (double)claim_of(agent, source)->weight;
            }
        }
        const float mean = weights > 0 ? (float)(sum / weights) : 0;
        memcpy(value + shape->floats[part], &mean, sizeof mean);
    }
}

/* Most signals are one or two floats, which are not worth a call. */
static inline void copy_value(void *to, const void *from, size_t size) {
    if (size == sizeof(float)) {
        memcpy(to, from, sizeof(float));
    } else if (size == sizeof(lam_vec2)) {
        memcpy(to, from, sizeof(lam_vec2));
    } else {
        memcpy(to, from, size);
    }
}

static inline lam_winner read_winner(const board *agent, const lami_signal *signal, void *value) {
    const lami_port *port = port_of(agent, signal->handle);
    const lami_source *best = choose(agent, port);
    copy_value(value, best ? agent->signals + best->value : signal->neutral, signal->shape.size);
    if (!best) {
        return (lam_winner){0};
    }
    if (port->blend) {
        blend(*agent, port, &signal->shape, value);
    }
    return (lam_winner){best->name, priority_of(agent, best),
                        lami_cause_read(agent->archetype, agent->row, best->cause)};
}

static lam_standing standing_of(const board *agent, const lami_source *source) {
    if (!is_live(agent, source)) {
        return is_inhibited(agent, source) ? LAM_INHIBITED : LAM_SILENT;
    }
    const lami_port *port = port_of(agent, source->signal->handle);
    return port->count == 1 || port->blend || choose(agent, port) == source ? LAM_WINNING
                                                                            : LAM_SUPPRESSED;
}

static inline bool is_good_write(const lami_source *source, const lam_write *write) {
    return write && lami_shape_accepts(&source->signal->shape, write->value, write->size) &&
           lami_is_duration(write->hold) && write->weight >= 0 && isfinite(write->weight);
}

static void complain_of_write(const lami_source *source, const lam_write *write, lam_error *error) {
    const lami_shape *shape = &source->signal->shape;
    lam_error fault = {LAM_INVALID, "its hold and weight must be numbers, and not negative"};
    if (!write || !lami_shape_accepts(shape, write->value, write->size)) {
        lami_shape_complain(shape, write ? write->value : NULL, write ? write->size : 0, &fault);
    }
    lam_error_set(error, LAM_INVALID, "'%s' wrote signal '%s', but %s", source->name,
                  source->signal->name, fault.message);
}

static void trace_write(const board *agent, lami_lane *lane, const lami_source *source,
                        lam_cause cause) {
    lam_cause *stored = &lami_causes_of(agent->archetype, agent->row)[source->cause].cause;
    if (cause.id != 0) {
        *stored = cause;
    } else if (claim_of(agent, source)->expires < agent->world->tick || stored->id == 0) {
        /* A writer that gives no reason is itself the root, recorded once for each run of writes.
         */
        *stored = lami_cause_add(
            agent->world, lane, lami_identity_of(agent->archetype, agent->row)->agent,
            source->writer, &(lam_reason){"wrote", source->name, .kind = LAM_REASON_WROTE});
    }
}

static inline void store(const board *agent, const lami_source *source, const lam_write *write,
                         uint32_t expires) {
    lami_claim *claim = claim_of(agent, source);
    claim->expires = expires;
    claim->priority = write->priority;
    claim->weight = lam_or_default(write->weight, 1);
    claim->held = write->hold > 0;
    copy_value(agent->signals + source->value, write->value, write->size);
}

static void inhibit(const board *agent, const lami_source *source, float seconds) {
    lami_claim *claim = claim_of(agent, source);
    const uint32_t until = agent->world->tick + lam_world_ticks_in(agent->world, seconds);
    if (seconds == 0) {
        claim->inhibited = 0;
    } else if (until > claim->inhibited) {
        claim->inhibited = until;
    }
}

/* ---- A layer's side ---- */

/* NULL, having failed the layer, for a source that it may not use. */
static inline const lami_source *source_for(lam_self *self, lam_source source, bool own) {
    const lami_cursor *cursor = lami_cursor_of(self);
    if (!cursor) {
        return NULL;
    }
    if (source.id - 1 < cursor->archetype->source_count) {
        const lami_source *found = &cursor->archetype->sources[source.id - 1];
        if (!own || found->writer == cursor->stage->layer) {
            return found;
        }
    }
    lam_self_fail(self, "it used a signal source that it did not declare");
    return NULL;
}

LAMI_APART static void write_in_full(lam_self *self, lam_source source, const lam_write *write) {
    const lami_source *found = source_for(self, source, true);
    if (!found) {
        return;
    }
    if (!is_good_write(found, write)) {
        lam_error error;
        complain_of_write(found, write, &error);
        lam_self_fail(self, "%s", error.message);
        return;
    }
    const lami_cursor *cursor = (const lami_cursor *)self;
    const board agent = board_of(cursor);
    if (self->tracing) {
        lami_stamp_fetch_ahead(cursor, found->cause);
        trace_write(&agent, cursor->lane, found, self->cause);
    }
    store(&agent, found, write,
          write->hold > 0 ? self->tick + lam_world_ticks_in(self->world, write->hold)
                          : cursor->turn->due);
}

/* Most writes are sound and ask for nothing special, and need no more than this. */
static inline bool is_plain_write(const lami_cursor *cursor, lam_source source,
                                  const lam_write *write) {
    return cursor->turn && source.id - 1 < cursor->archetype->source_count && write &&
           write->value && write->hold == 0 && write->weight == 0 && !cursor->self.tracing &&
           cursor->archetype->sources[source.id - 1].writer == cursor->stage->layer;
}

/* A drive command is one or two words. Any that would be finite as floats are sound in any shape of
 * their size that holds no double. */
static inline bool is_sound_control(const lami_shape *shape, const lam_write *write,
                                    float words[2]) {
    if (write->size != shape->size || shape->has_doubles ||
        (write->size != sizeof(float) && write->size != sizeof(lam_vec2))) {
        return false;
    }
    memcpy(&words[0], write->value, sizeof(float));
    memcpy(&words[1], (const uint8_t *)write->value + write->size - sizeof(float), sizeof(float));
    return isfinite(words[0] + words[1]);
}

LAMI_APART static void write_plainly(lam_self *self, lam_source source, const lam_write *write) {
    const lami_cursor *cursor = (const lami_cursor *)self;
    const lami_source *found = &cursor->archetype->sources[source.id - 1];
    if (!lami_shape_accepts(&found->signal->shape, write->value, write->size)) {
        write_in_full(self, source, write);
        return;
    }
    const board agent = board_of(cursor);
    store(&agent, found, write, cursor->turn->due);
}

void lam_self_write(lam_self *self, lam_source source, const lam_write *write) {
    const lami_cursor *cursor = (const lami_cursor *)self;
    if (!is_plain_write(cursor, source, write)) {
        write_in_full(self, source, write);
        return;
    }
    const lami_source *found = &cursor->archetype->sources[source.id - 1];
    float words[2];
    if (!is_sound_control(&found->signal->shape, write, words)) {
        write_plainly(self, source, write);
        return;
    }
    lami_claim *claim = (lami_claim *)(cursor->signals + found->claim);
    *claim = (lami_claim){cursor->turn->due, claim->inhibited, write->priority, .weight = 1};
    uint8_t *value = cursor->signals + found->value;
    memcpy(value + write->size - sizeof(float), &words[1], sizeof(float));
    memcpy(value, &words[0], sizeof(float));
}

void lam_self_withdraw(lam_self *self, lam_source source) {
    const lami_source *found = source_for(self, source, true);
    if (found) {
        const board agent = board_of((const lami_cursor *)self);
        claim_of(&agent, found)->expires = 0;
    }
}

void lam_self_inhibit(lam_self *self, lam_source source, float seconds) {
    const lami_source *found = source_for(self, source, false);
    if (found && !lami_is_duration(seconds)) {
        lam_self_fail(self, "it cannot inhibit '%s' for %g seconds", found->name, (double)seconds);
    } else if (found) {
        const board agent = board_of((const lami_cursor *)self);
        inhibit(&agent, found, seconds);
    }
}

static lam_winner read_nothing(void *value, size_t size) {
    if (value) {
        memset(value, 0, size);
    }
    return (lam_winner){0};
}

LAMI_APART static lam_winner read_in_full(lam_self *self, lam_signal signal, void *value,
                                          size_t size) {
    const lami_cursor *cursor = lami_cursor_of(self);
    const lami_signal *found = lami_signal_of(self->world, signal);
    if (!cursor || !found || !value || size != found->shape.size) {
        lam_self_fail(self, "it read signal '%s' into %zu bytes, which is not its size",
                      lam_signal_name(self->world, signal), size);
        return read_nothing(value, size);
    }
    const board agent = board_of(cursor);
    return read_winner(&agent, found, value);
}

/* Most signals have one source or none, and nobody is tracing. */
lam_winner lam_self_read(lam_self *self, lam_signal signal, void *value, size_t size) {
    const lami_cursor *cursor = (const lami_cursor *)self;
    const board agent = board_of(cursor);
    const lami_signal *found = lami_signal_of(self->world, signal);
    const lami_port *port = port_of(&agent, signal);
    if (!cursor->turn || !found || !value || size != found->shape.size || port->count > 1 ||
        port->blend || self->tracing) {
        return read_in_full(self, signal, value, size);
    }
    const lami_source *best = choose(&agent, port);
    if (!best) {
        memcpy(value, found->neutral, size);
        return (lam_winner){0};
    }
    memcpy(value, agent.signals + best->value, size);
    return (lam_winner){best->name, priority_of(&agent, best)};
}

bool lam_self_read_tied(lam_self *self, lam_signal signal, lam_tie *tie) {
    const lami_cursor *cursor = lami_cursor_of(self);
    if (!cursor) {
        return false;
    }
    const board agent = board_of(cursor);
    const lami_port *port = port_of(&agent, signal);
    if (tie->next == 0) {
        const lami_source *best = choose(&agent, port);
        if (!best) {
            return false;
        }
        tie->winner.priority = priority_of(&agent, best);
    }
    while (tie->next < port->count) {
        const lami_source *source = port->sources[tie->next++];
        if (is_live(&agent, source) && priority_of(&agent, source) == tie->winner.priority) {
            const lami_stamp *causes = lami_causes_of(agent.archetype, agent.row);
            tie->winner.source = source->name;
            tie->winner.cause = causes ? causes[source->cause].cause : (lam_cause){0};
            tie->value = agent.signals + source->value;
            return true;
        }
    }
    return false;
}

lam_standing lam_self_standing(const lam_self *self, lam_source source) {
    const lami_cursor *cursor = (const lami_cursor *)self;
    if (!cursor->turn || source.id - 1 >= cursor->archetype->source_count) {
        return LAM_SILENT;
    }
    const board agent = board_of(cursor);
    return standing_of(&agent, &cursor->archetype->sources[source.id - 1]);
}

/* ---- The game's side ---- */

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
        complain_of_write(found, write, &error);
        return lam_world_report(world, LAM_INVALID, "lam_signal_write: %s", error.message);
    }
    if (world->tracing) {
        trace_write(&target, &world->lanes[0], found,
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
        blend(*agent, port, &best->signal->shape, value);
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
    const lami_stamp *causes = lami_causes_of(place->archetype, place->row);
    *info = (lam_source_info){
        source->name,
        lami_writer_name(world, source->writer),
        standing,
        is_written(&target, source) ? priority_of(&target, source) : source->priority,
        target.signals + source->value,
        causes ? causes[source->cause].cause : (lam_cause){0},
    };
    return true;
}
