#include "causes.h"
#include "cursor.h"

#include <lamina/core/grounds.h>
#include <lamina/core/standard.h>
#include <lamina/techniques/decide/clauses.h>

#include <string.h>

/* In the reverse of the header's order. */
typedef enum ground_rank {
    RANK_NONE,
    RANK_UNEXPLAINED,
    RANK_OLD,
    RANK_DRIFTING,
    RANK_FLIPPED,
    RANK_ORDERED,
    RANK_KEPT,
} ground_rank;

typedef struct ground {
    ground_rank rank;
    float margin;
    lami_stamp stamp;
    const char *statement;
    const lam_field *number;
    const lami_fact *silent; /* the clause's fact, if a layer of the game's gave it no cause */
} ground;

typedef struct grounds_search {
    const lami_cursor *cursor;
    const lam_field *inputs;
    uint32_t input_count;
    uint32_t fresh_from; /* a tick */
    lam_cause kept;
    ground best;
} grounds_search;

static const lami_fact *fact_holding(const lami_archetype *archetype, uint32_t offset) {
    for (uint32_t i = 0; i < archetype->fact_count; i++) {
        const lami_fact *fact = &archetype->facts[i];
        if (offset - fact->slot.offset < lami_fact_size(fact)) {
            return fact;
        }
    }
    return NULL;
}

static bool is_order_in_force(const grounds_search *search, const lami_fact *fact) {
    const lam_self *self = (const lam_self *)search->cursor;
    return fact->table == lam_type_table(LAM_NAME) && strcmp(fact->name, "order.name") == 0 &&
           ((const lam_name *)lam_self_fact(self, fact->slot))->id != 0;
}

/* A percept's distance and the like go on changing under one cause. */
static ground_rank rank_of(const grounds_search *search, const lam_clause *clause,
                           const lami_fact *fact, lami_stamp stamp) {
    if (stamp.cause.id == 0) {
        return RANK_UNEXPLAINED;
    }
    if (stamp.cause.id == search->kept.id) {
        return RANK_KEPT;
    }
    if (is_order_in_force(search, fact)) {
        return RANK_ORDERED;
    }
    const bool is_fresh = stamp.tick >= search->fresh_from;
    const bool is_percept = fact->table == lam_percept_table();
    if (is_fresh && (is_percept || clause->margin < 0)) {
        return RANK_FLIPPED;
    }
    return clause->margin >= 0 && (is_fresh || is_percept) ? RANK_DRIFTING : RANK_OLD;
}

static bool is_silent(const lam_world *world, const lami_fact *fact, lami_stamp stamp) {
    return stamp.cause.id == 0 && fact->writer >= 0 &&
           !world->def.layers.items[fact->writer]->explains_facts;
}

static lam_reason silence_of(const lam_world *world, const lami_fact *fact) {
    return (lam_reason){"the {detail} layer gave no reason for {name}", fact->name,
                        .detail = lami_writer_name(world, fact->writer)};
}

/* It counts as a changing number, and a flag as one that is fairly near its bound. */
static void rank_silent(const grounds_search *search, const lami_fact *fact, ground *found) {
    const float flag_margin = 0.1f;
    const lam_self *self = (const lam_self *)search->cursor;
    const lam_reason silence = silence_of(self->world, fact);
    const bool is_kept =
        search->kept.id != 0 && lami_cause_still_holds(self, &silence, search->kept.id);
    found->rank = is_kept ? RANK_KEPT : RANK_DRIFTING;
    found->margin = found->margin < 0 ? flag_margin : found->margin;
    found->stamp.cause = is_kept ? search->kept : found->stamp.cause;
    found->silent = fact;
}

static bool is_better(const ground *found, const ground *best) {
    if (found->rank != best->rank) {
        return found->rank > best->rank;
    }
    if (found->rank != RANK_DRIFTING && found->stamp.cause.id == best->stamp.cause.id) {
        return found->number && !best->number; /* which says more than a flag */
    }
    return found->rank == RANK_DRIFTING
               ? found->margin < best->margin
               : found->rank == RANK_OLD && found->stamp.tick > best->stamp.tick;
}

static void weigh_clause(void *user, const lam_clause *clause) {
    grounds_search *search = user;
    for (uint32_t i = 0; i < search->input_count; i++) {
        const lam_field *input = &search->inputs[i];
        const lami_fact *fact = search->input_count == 1 || lam_clause_reads(clause, input)
                                    ? fact_holding(search->cursor->archetype, input->offset)
                                    : NULL;
        if (!fact) {
            continue;
        }
        const lami_stamp stamp =
            *lami_stamp_of(search->cursor->archetype, search->cursor->row, fact->slot.id - 1);
        ground found = {rank_of(search, clause, fact, stamp), clause->margin, stamp,
                        clause->is_test ? clause->statement : NULL,
                        clause->margin >= 0 && input->type == LAM_FLOAT ? input : NULL};
        if (is_silent(((const lam_self *)search->cursor)->world, fact, stamp)) {
            rank_silent(search, fact, &found);
        }
        if (is_better(&found, &search->best)) {
            search->best = found;
        }
    }
}

void lam_self_ground(const lam_self *self, const lam_expression *expression, lam_cause kept,
                     lam_reason *reason) {
    const lami_cursor *cursor = (const lami_cursor *)self;
    if (!self->tracing || !cursor->turn || !expression) {
        return;
    }
    const float ticks = self->elapsed / self->tick_seconds + 0.5f;
    grounds_search search = {
        cursor, .fresh_from = ticks < (float)self->tick ? self->tick - (uint32_t)ticks : 0,
        .kept = kept};
    search.inputs = lam_expression_inputs(expression, &search.input_count);
    lam_expression_grounds(expression, self->facts, weigh_clause, &search);
    const ground *best = &search.best;
    if (best->stamp.cause.id != 0) {
        reason->parent = best->stamp.cause;
    } else if (best->silent) {
        const lam_reason silence = silence_of(self->world, best->silent);
        reason->parent =
            lami_cause_add(self->world, cursor->lane, self->agent, best->silent->writer, &silence);
    }
    if (!reason->detail) {
        reason->detail = best->statement;
    }
    if (!reason->measure && best->number) {
        reason->measure = best->number->name;
        memcpy(&reason->value, self->facts + best->number->offset, sizeof reason->value);
    }
}

lam_cause lam_self_expression_cause(const lam_self *self, const lam_expression *expression) {
    lam_reason reason = {0};
    lam_self_ground(self, expression, (lam_cause){0}, &reason);
    return reason.parent;
}

void lam_self_explain_at(lam_self *self, uint32_t offset) {
    const lami_cursor *cursor = self->tracing ? lami_cursor_of(self) : NULL;
    const lami_fact *fact = cursor ? fact_holding(cursor->archetype, offset) : NULL;
    if (fact) {
        lam_self_explain(self, (lam_own_slot){fact->slot});
    }
}
