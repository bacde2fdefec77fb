/* The rarer work on signals: several live sources, blends, turns, faults and causes. */
#include "board.h"

const lami_source *lami_signal_contest(board whose, const lami_port *port) {
    const board *agent = &whose;
    /* Mostly all but one lapsed long ago. Which one differs from agent to agent, so a branch on
     * each would be mispredicted. */
    const lami_claim *claims = (const lami_claim *)(agent->signals + port->claims);
    uint32_t first = 0;  /* from 1 */
    uint32_t second = 0; /* anything but 0 if there is one */
    for (uint32_t i = port->count; i > 0; i--) {
        const uint32_t if_recent = 0U - (claims[i - 1].expires >= agent->world->tick);
        second |= first & if_recent;
        first ^= (first ^ i) & if_recent;
    }
    if (second == 0) {
        return first != 0 && is_live(agent, port->sources[first - 1]) ? port->sources[first - 1]
                                                                      : NULL;
    }
    const lami_source *best = NULL;
    for (uint32_t i = 0; i < port->count; i++) {
        const lami_source *source = port->sources[i];
        if (is_live(agent, source) &&
            (!best || priority_of(agent, source) > priority_of(agent, best))) {
            best = source;
        }
    }
    return best;
}

void lami_signal_blend(board whose, const lami_port *port, uint8_t *value) {
    const board *agent = &whose;
    const lami_shape *shape = &port->sources[0]->signal->shape;
    for (uint32_t part = 0; part < shape->float_count; part++) {
        /* In doubles, so that no finite weights and values can overflow. */
        double sum = 0;
        double weights = 0;
        for (uint32_t i = 0; i < port->count; i++) {
            const lami_source *source = port->sources[i];
            if (is_live(agent, source)) {
                float written;
                float weight;
                memcpy(&weight, agent->signals + source->weight, sizeof weight);
                weight = lam_or_default(weight, 1);
                memcpy(&written, agent->signals + source->value + shape->floats[part],
                       sizeof written);
                sum += (double)written * (double)weight;
                weights += (double)weight;
            }
        }
        const float mean = weights > 0 ? (float)(sum / weights) : 0;
        memcpy(value + shape->floats[part], &mean, sizeof mean);
    }
}

void lami_signal_take_turn(board whose, const lami_source *source) {
    for (uint32_t i = 0; i < source->port->count; i++) {
        const lami_source *other = source->port->sources[i];
        if (other->value == source->value) {
            claim_of(&whose, other)->expires = 0;
        }
        if (other == source) {
            claim_of(&whose, source->port->sources[0])->latest = (uint8_t)i;
        }
    }
}

void lami_signal_complain(const lami_source *source, const lam_write *write, lam_error *error) {
    const lami_shape *shape = &source->signal->shape;
    lam_error fault = {LAM_INVALID, "its hold and weight must be numbers, and not negative"};
    if (!write || !lami_shape_accepts(shape, write->value, write->size)) {
        lami_shape_complain(shape, write ? write->value : NULL, write ? write->size : 0, &fault);
    }
    lam_error_set(error, LAM_INVALID, "'%s' wrote signal '%s', but %s", source->name,
                  source->signal->name, fault.message);
}

void lami_signal_trace(const board *agent, lami_lane *lane, const lami_source *source,
                       lam_cause cause) {
    lam_cause *stored = &lami_stamp_of(agent->archetype, agent->row, source->cause)->cause;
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
