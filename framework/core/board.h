/* One agent's signals, and what the layers' side and the game's have in common. */
#ifndef LAMINA_CORE_PRIVATE_BOARD_H
#define LAMINA_CORE_PRIVATE_BOARD_H

#include "cursor.h"

typedef struct board {
    const lam_world *world;
    const lami_archetype *archetype;
    uint8_t *signals;
    uint32_t row;
} board;

static inline board board_at(const lam_world *world, const lami_place *place) {
    return (board){world, place->archetype,
                   lami_cell(&place->archetype->columns[LAMI_SIGNALS], place->row), place->row};
}

static inline board board_of(const lami_cursor *cursor) {
    return (board){cursor->self.world, cursor->archetype, cursor->signals, cursor->row};
}

static inline lami_claim *claim_of(const board *agent, const lami_source *source) {
    return (lami_claim *)(agent->signals + source->claim);
}

static inline bool is_written(const board *agent, const lami_source *source) {
    const bool turn_has_come = source->writer <= agent->world->layer;
    return agent->world->tick + turn_has_come <= claim_of(agent, source)->expires;
}

static inline bool is_inhibited(const board *agent, const lami_source *source) {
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
    if (LAM_RARELY(sum > INT32_MAX || sum < INT32_MIN)) {
        return sum > 0 ? INT32_MAX : INT32_MIN;
    }
    return (int32_t)sum;
}

static inline const lami_port *port_of(const board *agent, lam_signal signal) {
    static const lami_port unused = {0};
    const lami_archetype *archetype = agent->archetype;
    return signal.id - 1 < archetype->port_count ? &archetype->ports[signal.id - 1] : &unused;
}

/* NULL if no source is live. */
const lami_source *lami_signal_contest(board whose, const lami_port *port);

/* The winner where that is plain at a glance, and otherwise NULL. */
static inline const lami_source *obvious_winner(const board *agent, const lami_port *port) {
    if (!port->one_at_a_time) {
        return NULL;
    }
    const uint32_t latest = ((const lami_claim *)(agent->signals + port->claims))->latest;
    const lami_source *source = port->sources[latest < port->count ? latest : 0];
    return is_live(agent, source) ? source : NULL;
}

static inline const lami_source *choose(const board *agent, const lami_port *port) {
    const lami_source *obvious = obvious_winner(agent, port);
    return obvious || port->count <= 1 ? obvious : lami_signal_contest(*agent, port);
}

void lami_signal_blend(board whose, const lami_port *port, uint8_t *value);
void lami_signal_complain(const lami_source *source, const lam_write *write, lam_error *error);
void lami_signal_trace(const board *agent, lami_lane *lane, const lami_source *source,
                       lam_cause cause);

/* Withdraws all the sources that take turns with this one. */
void lami_signal_take_turn(board whose, const lami_source *source);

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
        lami_signal_blend(*agent, port, value);
    }
    return (lam_winner){best->name, priority_of(agent, best),
                        lami_cause_read(agent->archetype, agent->row, best->cause)};
}

static inline lam_standing standing_of(const board *agent, const lami_source *source) {
    if (!is_live(agent, source)) {
        return is_inhibited(agent, source) ? LAM_STANDING_INHIBITED : LAM_STANDING_SILENT;
    }
    const lami_port *port = source->port;
    return port->count == 1 || port->blend || choose(agent, port) == source
               ? LAM_STANDING_WINNING
               : LAM_STANDING_SUPPRESSED;
}

static inline bool is_good_write(const lami_source *source, const lam_write *write) {
    return write && lami_shape_accepts(&source->signal->shape, write->value, write->size) &&
           lami_is_duration(write->hold) && write->weight >= 0 && isfinite(write->weight);
}

/* All of a write but its value. While a source's claim is fresh, it still has its turn. */
static inline void stake(const board *agent, const lami_source *source, uint32_t expires,
                         int32_t priority, bool held) {
    lami_claim *claim = claim_of(agent, source);
    if (source->takes_turns && (claim->expires < agent->world->tick || claim->expires == 0)) {
        lami_signal_take_turn(*agent, source);
    }
    claim->expires = expires;
    claim->priority = priority;
    claim->held = held;
}

static inline void store(const board *agent, const lami_source *source, const lam_write *write,
                         uint32_t expires) {
    stake(agent, source, expires, write->priority, write->hold > 0);
    if (source->port->blend) {
        memcpy(agent->signals + source->weight, &write->weight, sizeof write->weight);
    }
    copy_value(agent->signals + source->value, write->value, write->size);
}

static inline void inhibit(const board *agent, const lami_source *source, float seconds) {
    lami_claim *claim = claim_of(agent, source);
    const uint32_t until = agent->world->tick + lam_world_ticks_in(agent->world, seconds);
    if (seconds == 0) {
        claim->inhibited = 0;
    } else if (until > claim->inhibited) {
        claim->inhibited = until;
    }
}

static inline lam_winner read_nothing(void *value, size_t size) {
    if (value) {
        memset(value, 0, size);
    }
    return (lam_winner){0};
}

#endif
