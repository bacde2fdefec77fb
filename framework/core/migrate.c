/* Moves agents from one version of an archetype to the next, matching everything by name. */
#include "reload.h"

/* Gathers the moves between two columns. */
typedef struct mapping {
    const lam_allocator *allocator;
    lami_succession *change;
    uint32_t from_column;
    uint32_t to_column;
    bool failed;
} mapping;

static void add_move(mapping *map, uint32_t from, uint32_t to, uint32_t size) {
    lami_succession *change = map->change;
    lami_move *last = change->move_count > 0 ? &change->moves[change->move_count - 1] : NULL;
    if (last && last->to_column == map->to_column && last->from + last->size == from &&
        last->to + last->size == to) {
        last->size += size;
    } else if (lam_reserve(map->allocator, &change->moves, &change->move_capacity,
                           (size_t)change->move_count + 1, sizeof *change->moves)) {
        change->moves[change->move_count++] =
            (lami_move){map->from_column, map->to_column, from, to, size};
    } else {
        map->failed = true;
    }
}

static void map_table(mapping *map, const lam_table *old, uint32_t from, const lam_table *next,
                      uint32_t to);

/* Of a list whose length has changed, the first items. */
static void map_field(mapping *map, const lam_field *old, uint32_t from, const lam_field *next,
                      uint32_t to) {
    from += old->offset;
    to += next->offset;
    if (old->type != LAM_STRUCT || lam_table_same(old->table, next->table)) {
        add_move(map, from, to, old->size < next->size ? old->size : next->size);
        return;
    }
    for (uint32_t i = 0; i < lam_field_count(old) && i < lam_field_count(next); i++) {
        map_table(map, old->table, from + i * old->table->size, next->table,
                  to + i * next->table->size);
    }
}

static void map_table(mapping *map, const lam_table *old, uint32_t from, const lam_table *next,
                      uint32_t to) {
    uint32_t at = 0;
    for (uint32_t i = 0; i < next->field_count; i++) {
        const lam_field *wanted = &next->fields[i];
        /* Fields mostly keep their order, so each search starts where the last one ended. */
        for (uint32_t tried = 0; tried < old->field_count; tried++) {
            const lam_field *field = &old->fields[at];
            at = (at + 1) % old->field_count;
            if (field->type == wanted->type && strcmp(field->name, wanted->name) == 0) {
                map_field(map, field, from, wanted, to);
                break;
            }
        }
    }
}

static lam_field field_of(const lami_fact *fact) {
    return (lam_field){fact->name, LAM_STRUCT, fact->slot.offset, lami_fact_size(fact),
                       fact->table};
}

static void map_trait(mapping *map, const lami_fact *old, const lami_fact *next) {
    const lami_fact *old_base = lami_base_of(map->change->old, old);
    const lami_fact *next_base = lami_base_of(map->change->next, next);
    const lami_fact *shown = old->writer == next->writer ? old : old_base;
    add_move(map, shown->slot.offset, next->slot.offset, sizeof(float));
    add_move(map, old_base->slot.offset, next_base->slot.offset, sizeof(float));
    add_move(map, old->set_flag, next->set_flag, sizeof(bool));
}

/* A fact that has passed to another writer starts afresh. */
static void map_facts(mapping *map) {
    const lami_archetype *next = map->change->next;
    map->from_column = map->to_column = LAMI_FACTS;
    for (uint32_t i = 0; i < next->fact_count; i++) {
        const lami_fact *fact = &next->facts[i];
        const lami_fact *old = lami_fact_in(map->change->old, fact->fact);
        if (!old || fact->shifted != 0) {
            continue;
        }
        if (old->set_flag != 0 && fact->set_flag != 0) {
            map_trait(map, old, fact);
        } else if (old->writer == fact->writer && old->set_flag == 0 && fact->set_flag == 0) {
            const lam_field from = field_of(old);
            const lam_field to = field_of(fact);
            map_field(map, &from, 0, &to, 0);
        }
    }
}

static const lami_source *same_source(const lami_archetype *old, const lami_source *source) {
    const uint32_t index = source->signal->handle.id - 1;
    for (uint32_t i = 0; index < old->port_count && i < old->ports[index].count; i++) {
        const lami_source *other = old->ports[index].sources[i];
        if (other->writer == source->writer && strcmp(other->name, source->name) == 0) {
            return other;
        }
    }
    return NULL;
}

static void map_signals(mapping *map) {
    const lami_archetype *next = map->change->next;
    map->from_column = map->to_column = LAMI_SIGNALS;
    for (uint32_t i = 0; i < next->source_count; i++) {
        const lami_source *source = &next->sources[i];
        const lami_source *old = same_source(map->change->old, source);
        if (!old) {
            continue;
        }
        /* One that joins in taking turns must leave the shared value alone, so it is withdrawn. */
        const bool joins = source->takes_turns && !old->takes_turns;
        const uint32_t skipped = joins ? offsetof(lami_claim, inhibited) : 0;
        add_move(map, old->claim + skipped, source->claim + skipped,
                 (uint32_t)sizeof(lami_claim) - skipped);
        if (!joins) {
            add_move(map, old->value, source->value, source->signal->shape.size);
        }
        if (source->port->blend && old->port->blend) {
            add_move(map, old->weight, source->weight, sizeof(float));
        }
    }
}

static void map_causes(mapping *map) {
    const lami_archetype *next = map->change->next;
    const uint32_t size = sizeof(lami_stamp);
    map->from_column = map->to_column = LAMI_CAUSES;
    for (uint32_t i = 0; i < next->fact_count; i++) {
        const lami_fact *old = lami_fact_in(map->change->old, next->facts[i].fact);
        if (old && old->writer == next->facts[i].writer) {
            add_move(map, (old->slot.id - 1) * size, i * size, size);
        }
    }
    for (uint32_t i = 0; i < next->source_count; i++) {
        const lami_source *old = same_source(map->change->old, &next->sources[i]);
        if (old) {
            add_move(map, old->cause * size, next->sources[i].cause * size, size);
        }
    }
    const lami_archetype *old = map->change->old;
    for (uint32_t i = 0; i < next->memo_count; i++) {
        for (uint32_t j = 0; j < old->memo_count; j++) {
            if (old->memos[j].layer == next->memos[i].layer &&
                strcmp(old->memos[j].name, next->memos[i].name) == 0) {
                add_move(map, lami_memo_cause(old, j) * size, lami_memo_cause(next, i) * size,
                         size);
            }
        }
    }
}

static void map_stage(mapping *map, const lami_stage *old, const lami_stage *next) {
    const lami_column *old_columns = map->change->old->columns;
    const lami_column *next_columns = map->change->next->columns;
    map->from_column = (uint32_t)(old->turns - old_columns);
    map->to_column = (uint32_t)(next->turns - next_columns);
    add_move(map, 0, 0, sizeof(lami_turn));
    map->from_column = (uint32_t)(old->state - old_columns);
    map->to_column = (uint32_t)(next->state - next_columns);
    map_table(map, old->state->table, 0, next->state->table, 0);
}

bool lami_migration_prepare(lam_world *world, lami_succession *change) {
    const lami_archetype *old = change->old;
    lami_archetype *next = change->next;
    mapping map = {lami_allocator(world), change};
    map_facts(&map);
    map_signals(&map);
    if (world->tracing) {
        map_causes(&map);
    }
    for (uint32_t layer = 0; layer < world->layer_count; layer++) {
        if (old->stages[layer] && next->stages[layer]) {
            map_stage(&map, old->stages[layer], next->stages[layer]);
        }
    }
    return !map.failed && lami_rows_reserve_like(next, map.allocator, old) &&
           (old->columns[LAMI_PUBLISHED].stride == 0 || lami_published_open(world, next));
}

static void sift_mail(lami_mailbox *mailbox, const lami_archetype *archetype,
                      const lami_stage *stage, lami_turn *turn) {
    const uint32_t last = turn->mail;
    uint32_t first_kept = 0;
    uint32_t link = last != 0 ? mailbox->links[last - 1].next : 0;
    turn->mail = 0;
    while (link != 0) {
        const lam_internal_mail_link current = mailbox->links[link - 1];
        if (lami_stage_expects(archetype, stage, mailbox->mail[current.mail - 1].message.topic)) {
            *(turn->mail != 0 ? &mailbox->links[turn->mail - 1].next : &first_kept) = link;
            mailbox->links[link - 1].next = first_kept;
            turn->mail = link;
        }
        link = link == last ? 0 : current.next;
    }
}

static void carry_on(lam_world *world, const lami_archetype *next, const lami_stage *old,
                     lami_stage *stage) {
    stage->off = old->off;
    for (uint32_t row = 0; row < next->rows; row++) {
        lami_turn *turn = lami_turn_of(stage, row);
        turn->failed = false;
        sift_mail(&world->bus.mailboxes[stage->layer], next, stage, turn);
        if (turn->running && stage->interval != old->interval && turn->due > world->tick) {
            lami_turn_postpone(next, stage, row, lami_due_from(next, stage, row, world->tick + 1));
        }
    }
}

static void move_stamps(const lami_succession *change, const lami_move *move, uint32_t row) {
    const uint32_t size = sizeof(lami_stamp);
    for (uint32_t at = 0; at < move->size; at += size) {
        *lami_stamp_of(change->next, row, (move->to + at) / size) =
            *lami_stamp_of(change->old, row, (move->from + at) / size);
    }
}

static void move_agent(lam_world *world, const lami_succession *change, uint32_t row) {
    const lami_archetype *old = change->old;
    lami_archetype *next = change->next;
    lami_row_clear(next, row);
    *lami_identity_of(next, row) = *lami_identity_of(old, row);
    lami_turn_seed(world, next, row);
    for (uint32_t i = 0; i < change->move_count; i++) {
        const lami_move *move = &change->moves[i];
        if (move->to_column == LAMI_CAUSES) {
            move_stamps(change, move, row);
            continue;
        }
        memcpy((uint8_t *)lami_cell(&next->columns[move->to_column], row) + move->to,
               (uint8_t *)lami_cell(&old->columns[move->from_column], row) + move->from,
               move->size);
    }
    const uint32_t index = lami_identity_of(next, row)->agent.index;
    world->places[index].archetype = next;
    if (world->places[index].has_body && old->tags != next->tags) {
        world->bodies[index].tags = (world->bodies[index].tags & ~old->tags) | next->tags;
        lami_index_note(world, index);
    }
}

void lami_migration_run(lam_world *world, const lami_succession *change) {
    const lami_archetype *old = change->old;
    lami_archetype *next = change->next;
    next->rows = old->rows;
    next->spawned = old->spawned;
    next->warned_of_body = old->warned_of_body;
    for (uint32_t row = 0; row < next->rows; row++) {
        move_agent(world, change, row);
    }
    lami_traits_settle(next);
    for (uint32_t layer = 0; layer < world->layer_count; layer++) {
        if (old->stages[layer] && next->stages[layer]) {
            carry_on(world, next, old->stages[layer], next->stages[layer]);
        }
    }
}
