/* Signals, from a layer's side. */
#include "board.h"

#include <lamina/core/skim.h>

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

LAM_NEVER_INLINE static void write_in_full(lam_self *self, lam_source source,
                                           const lam_write *write) {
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

LAM_NEVER_INLINE static lam_standing write_floats_in_full(lam_self *self, lam_source source,
                                                          lam_vec2 floats, size_t size,
                                                          int32_t priority) {
    lam_self_write(self, source, &(lam_write){&floats, size, .priority = priority});
    return lam_self_standing(self, source);
}

/* One float or two. Words that would be finite as floats are sound in any plain signal. */
static inline lam_standing write_floats(lam_self *self, lam_source source, lam_vec2 floats,
                                        size_t size, int32_t priority) {
    const lami_cursor *cursor = (const lami_cursor *)self;
    const lami_archetype *archetype = cursor->archetype;
    if (LAM_RARELY(!cursor->turn || source.id - 1 >= archetype->source_count)) {
        return write_floats_in_full(self, source, floats, size, priority);
    }
    const lami_source *found = &archetype->sources[source.id - 1];
    lami_claim *claim = (lami_claim *)(cursor->signals + found->claim);
    const uint32_t due = cursor->turn->due;
    const float sum = size > sizeof(float) ? floats.x + floats.y : floats.x;
    if (LAM_RARELY(found->writer != cursor->stage->layer || found->sole_size != size ||
                   !isfinite(sum) || claim->inhibited >= self->tick || due <= self->tick ||
                   !pass_cause_on(cursor, found))) {
        return write_floats_in_full(self, source, floats, size, priority);
    }
    claim->expires = due;
    claim->priority = priority;
    claim->held = false;
    memcpy(cursor->signals + found->value, &floats, size);
    return LAM_STANDING_WINNING;
}

lam_standing lam_self_write_float(lam_self *self, lam_source source, float value,
                                  int32_t priority) {
    return write_floats(self, source, (lam_vec2){value, 0}, sizeof value, priority);
}

lam_standing lam_self_write_vec2(lam_self *self, lam_source source, lam_vec2 value,
                                 int32_t priority) {
    return write_floats(self, source, value, sizeof value, priority);
}

lam_late_mark lam_self_mark(const lam_self *self) {
    const lami_cursor *cursor = (const lami_cursor *)self;
    return (lam_late_mark){cursor->turn ? cursor->row + 1 : 0};
}

enum {
    MOST_LATE_WRITES = 64
};

/* There may be no current turn by now, and then the last one takes the blame. */
static void refuse_late_write(const lami_cursor *cursor, const char *why) {
    if (cursor->taken > 0) {
        lami_cursor last = *cursor;
        lami_cursor_point(&last, cursor->row);
        lam_self_fail(&last.self, "%s", why);
    }
}

/* By way of a second cursor, so that the current turn goes on as it was. */
LAM_NEVER_INLINE static bool write_late_in_full(const lami_cursor *cursor, lam_source source,
                                                const lam_late_write *write, size_t size) {
    const uint32_t row = write->turn.id - 1;
    if (row - cursor->first_row >= cursor->next_row - cursor->first_row ||
        cursor->rows.turns[row].last != cursor->self.tick) {
        refuse_late_write(cursor, "it wrote late for a turn that this update has not taken");
        return false;
    }
    lami_cursor earlier = *cursor;
    lami_cursor_point(&earlier, row);
    return write_floats_in_full(&earlier.self, source, write->value,
                                size <= sizeof write->value ? size : 0,
                                write->priority) == LAM_STANDING_WINNING;
}

/* Returns a bit for each that it has made; the rest need more care. */
LAM_ALWAYS_INLINE uint64_t write_late_plainly(const lami_cursor *cursor, const lami_source *source,
                                              const lam_late_write *writes, uint32_t count,
                                              size_t size) {
    const lami_turn *turns = cursor->rows.turns;
    const size_t stride = cursor->rows.signals_stride;
    uint8_t *claims = cursor->rows.signals + source->claim;
    uint8_t *values = cursor->rows.signals + source->value;
    const uint32_t first = cursor->first_row;
    const uint32_t passed = cursor->next_row - first;
    const uint32_t tick = cursor->self.tick;
    uint64_t made = count < MOST_LATE_WRITES ? ((uint64_t)1 << count) - 1 : UINT64_MAX;
    for (const lam_late_write *write = writes; write < writes + count; write++) {
        const uint32_t row = write->turn.id - 1;
        const float sum = size > sizeof(float) ? write->value.x + write->value.y : write->value.x;
        lami_claim *claim = row - first < passed ? (lami_claim *)(claims + row * stride) : NULL;
        if (LAM_RARELY(!claim || !isfinite(sum) || claim->inhibited >= tick ||
                       turns[row].due <= tick || turns[row].last != tick)) {
            made &= ~((uint64_t)1 << (write - writes));
            continue;
        }
        claim->expires = turns[row].due;
        claim->priority = write->priority;
        claim->held = false;
        memcpy(values + row * stride, &write->value, size);
    }
    return made;
}

uint64_t lam_self_write_late(lam_self *self, lam_source source, const lam_late_write *writes,
                             uint32_t count, size_t size) {
    const lami_cursor *cursor = (const lami_cursor *)self;
    const lami_archetype *archetype = cursor->archetype;
    if (count == 0) {
        return 0;
    }
    if (!writes || count > MOST_LATE_WRITES) {
        refuse_late_write(cursor, writes ? "it made more than 64 late writes at once"
                                         : "its late writes were NULL");
        return 0;
    }
    const lami_source *found =
        source.id - 1 < archetype->source_count ? &archetype->sources[source.id - 1] : NULL;
    uint64_t winning = 0;
    if (found && found->writer == cursor->stage->layer && found->sole_size == size &&
        !self->tracing) {
        winning = size == sizeof(float)
                      ? write_late_plainly(cursor, found, writes, count, sizeof(float))
                  : size == sizeof(lam_vec2)
                      ? write_late_plainly(cursor, found, writes, count, sizeof(lam_vec2))
                      : 0;
    }
    const uint64_t all = count < MOST_LATE_WRITES ? ((uint64_t)1 << count) - 1 : UINT64_MAX;
    for (uint64_t left = all & ~winning; left != 0; left &= left - 1) {
        const size_t at = lam_internal_skim_first_of(left);
        winning |= (uint64_t)write_late_in_full(cursor, source, &writes[at], size) << at;
    }
    return winning;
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

LAM_NEVER_INLINE static lam_winner refuse_read(lam_self *self, lam_signal signal, void *value,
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

LAM_NEVER_INLINE static const void *peek_in_full(const lami_cursor *cursor, const lami_port *port,
                                                 lam_winner *winner) {
    const board agent = board_of(cursor);
    const lami_source *best = choose(&agent, port);
    if (!best) {
        *winner = (lam_winner){0};
        return NULL;
    }
    *winner = (lam_winner){best->name, priority_of(&agent, best)};
    if (cursor->self.tracing) {
        winner->cause = lami_cause_read(agent.archetype, agent.row, best->cause);
    }
    return agent.signals + best->value;
}

const void *lam_self_peek(const lam_self *self, lam_signal signal, lam_winner *winner) {
    const lami_cursor *cursor = (const lami_cursor *)self;
    const board agent = board_of(cursor);
    const lami_port *port = port_of(&agent, signal);
    if (port->count == 0 || !cursor->turn) {
        *winner = (lam_winner){0};
        return NULL;
    }
    const lami_source *best = self->tracing ? NULL : obvious_winner(&agent, port);
    if (!best) {
        return peek_in_full(cursor, port, winner);
    }
    *winner = (lam_winner){best->name, priority_of(&agent, best)};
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
        return LAM_STANDING_SILENT;
    }
    const board agent = board_of(cursor);
    return standing_of(&agent, &cursor->archetype->sources[source.id - 1]);
}
