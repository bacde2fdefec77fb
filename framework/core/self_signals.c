/* Signals, from a layer's side. */
#include "board.h"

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
        lami_signal_complain(found, write, &error);
        lam_self_fail(self, "%s", error.message);
        return;
    }
    const lami_cursor *cursor = (const lami_cursor *)self;
    const board agent = board_of(cursor);
    if (self->tracing) {
        lami_stamp_fetch_ahead(cursor->archetype, cursor->row, found->cause);
        lami_signal_trace(&agent, cursor->lane, found, self->cause);
    }
    store(&agent, found, write,
          write->hold > 0 ? self->tick + lam_world_ticks_in(self->world, write->hold)
                          : cursor->turn->due);
}

/* Most writes are sound and ask for nothing special. This is their source, if it is the layer's own
 * and takes so many bytes; otherwise NULL. */
static inline const lami_source *plain_source(const lami_cursor *cursor, lam_source source,
                                              size_t size) {
    if (!cursor->turn || source.id - 1 >= cursor->archetype->source_count) {
        return NULL;
    }
    const lami_source *found = &cursor->archetype->sources[source.id - 1];
    return found->writer == cursor->stage->layer && found->plain_size == size ? found : NULL;
}

/* Gives a plain write its cause. False if one has yet to be recorded for it. */
static inline bool pass_cause_on(const lami_cursor *cursor, const lami_source *source) {
    if (!cursor->self.tracing) {
        return true;
    }
    if (cursor->self.cause.id == 0) {
        return false;
    }
    lami_stamp_fetch_ahead(cursor->archetype, cursor->row, source->cause);
    lami_stamp_of(cursor->archetype, cursor->row, source->cause)->cause = cursor->self.cause;
    return true;
}

void lam_self_write(lam_self *self, lam_source source, const lam_write *write) {
    const lami_cursor *cursor = (const lami_cursor *)self;
    const bool is_plain = write && write->hold == 0 && write->weight == 0;
    const lami_source *found = is_plain ? plain_source(cursor, source, write->size) : NULL;
    if (!found || !lami_shape_accepts(&found->signal->shape, write->value, write->size) ||
        !pass_cause_on(cursor, found)) {
        write_in_full(self, source, write);
        return;
    }
    const board agent = board_of(cursor);
    stake(&agent, found, cursor->turn->due, write->priority, false);
    copy_value(agent.signals + found->value, write->value, write->size);
}

LAMI_APART static lam_standing write_floats_in_full(lam_self *self, lam_source source,
                                                    lam_vec2 floats, size_t size,
                                                    int32_t priority) {
    lam_self_write(self, source, &(lam_write){&floats, size, .priority = priority});
    return lam_self_standing(self, source);
}

/* One float or two. Words that would be finite as floats are sound in any plain signal. */
static inline lam_standing write_floats(lam_self *self, lam_source source, lam_vec2 floats,
                                        size_t size, int32_t priority) {
    const lami_cursor *cursor = (const lami_cursor *)self;
    const lami_source *found = plain_source(cursor, source, size);
    if (!found || !found->alone || !isfinite(floats.x + floats.y) ||
        ((const lami_claim *)(cursor->signals + found->claim))->inhibited >= self->tick ||
        !pass_cause_on(cursor, found)) {
        return write_floats_in_full(self, source, floats, size, priority);
    }
    lami_claim *claim = (lami_claim *)(cursor->signals + found->claim);
    const uint32_t due = cursor->turn->due;
    claim->expires = due;
    claim->priority = priority;
    claim->held = false;
    memcpy(cursor->signals + found->value, &floats, size);
    return due > self->tick ? LAM_WINNING : lam_self_standing(self, source);
}

lam_standing lam_self_write_float(lam_self *self, lam_source source, float value,
                                  int32_t priority) {
    return write_floats(self, source, (lam_vec2){value, 0}, sizeof value, priority);
}

lam_standing lam_self_write_vec2(lam_self *self, lam_source source, lam_vec2 value,
                                 int32_t priority) {
    return write_floats(self, source, value, sizeof value, priority);
}

void lam_self_write_goal(lam_self *self, lam_source source, const lam_goal *goal) {
    const lami_cursor *cursor = (const lami_cursor *)self;
    const lami_source *found = goal ? plain_source(cursor, source, sizeof *goal) : NULL;
    /* A sum is finite only if all its terms are. */
    if (!found || found->signal->handle.id != LAM_SIGNAL_MOVE.id ||
        !isfinite((goal->position.x + goal->position.y) + (goal->velocity.x + goal->velocity.y) +
                  (goal->distance + goal->pace)) ||
        !pass_cause_on(cursor, found)) {
        write_in_full(self, source, &(lam_write){goal, sizeof *goal});
        return;
    }
    const board agent = board_of(cursor);
    memcpy(agent.signals + found->value, goal, sizeof *goal);
    stake(&agent, found, cursor->turn->due, 0, false);
}

const void *lam_self_renew(lam_self *self, lam_source source) {
    const lami_source *found = source_for(self, source, true);
    if (!found) {
        return NULL;
    }
    const lami_cursor *cursor = (const lami_cursor *)self;
    const board agent = board_of(cursor);
    lami_claim *claim = claim_of(&agent, found);
    if (claim->expires < self->tick || claim->expires == 0 || claim->held ||
        is_inhibited(&agent, found)) {
        return NULL;
    }
    claim->expires = cursor->turn->due;
    return agent.signals + found->value;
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

LAMI_APART static lam_winner refuse_read(lam_self *self, lam_signal signal, void *value,
                                         size_t size) {
    lam_self_fail(self, "it read signal '%s' into %zu bytes, which is not its size",
                  lam_signal_name(self->world, signal), size);
    return read_nothing(value, size);
}

lam_winner lam_self_read(lam_self *self, lam_signal signal, void *value, size_t size) {
    const lami_cursor *cursor = lami_cursor_of(self);
    const lami_signal *found = lami_signal_of(self->world, signal);
    if (!cursor || !found || !value || size != found->shape.size) {
        return refuse_read(self, signal, value, size);
    }
    const board agent = board_of(cursor);
    return read_winner(&agent, found, value);
}

const void *lam_self_peek(const lam_self *self, lam_signal signal, lam_winner *winner) {
    const lami_cursor *cursor = (const lami_cursor *)self;
    const board agent = board_of(cursor);
    const lami_source *best = cursor->turn ? choose(&agent, port_of(&agent, signal)) : NULL;
    if (!best) {
        *winner = (lam_winner){0};
        return NULL;
    }
    *winner = (lam_winner){best->name, priority_of(&agent, best)};
    if (self->tracing) {
        winner->cause = lami_cause_read(agent.archetype, agent.row, best->cause);
    }
    return agent.signals + best->value;
}

bool lam_self_is_inhibited(const lam_self *self, lam_source source) {
    const lami_cursor *cursor = (const lami_cursor *)self;
    const board agent = board_of(cursor);
    return cursor->turn && source.id - 1 < cursor->archetype->source_count &&
           is_inhibited(&agent, &cursor->archetype->sources[source.id - 1]);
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
            tie->winner.source = source->name;
            tie->winner.cause = lami_cause_read(agent.archetype, agent.row, source->cause);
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
