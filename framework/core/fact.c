/* The game's side of facts, and what agents may see of each other's. */
#include "cursor.h"
#include "detail.h"

#include <lamina/core/fact.h>

lam_fact lam_fact_declare_structs(lam_world *world, const char *name, const lam_table *table,
                                  uint32_t count) {
    if (lami_guard(world, __func__) != LAM_OK) {
        return (lam_fact){0};
    }
    lam_error error;
    if (lami_check_items(table, count, &error) != LAM_OK ||
        lami_check_own_name(name, &error) != LAM_OK) {
        lam_world_report(world, error.status, "fact '%s': %s", name ? name : "", error.message);
        return (lam_fact){0};
    }
    const lam_fact fact = lami_fact_intern(world, name);
    if (fact.id == 0) {
        return fact;
    }
    lami_fact_name *entry = &world->facts[fact.id - 1];
    if (entry->table && !(entry->count == count && lam_table_same(entry->table, table))) {
        lam_world_report(world, LAM_INVALID, "fact '%s' is already declared as %u of %s", name,
                         entry->count, entry->table->name);
        return (lam_fact){0};
    }
    entry->rank = entry->table ? entry->rank : world->facts_declared++;
    entry->table = table;
    entry->count = count;
    return fact;
}

lam_fact lam_fact_declare(lam_world *world, const char *name, lam_type type) {
    return lam_fact_declare_structs(world, name, lam_type_table(type), 1);
}

lam_status lami_check_items(const lam_table *table, uint32_t count, lam_error *error) {
    if (!table || count == 0) {
        return lam_error_set(error, LAM_INVALID, "it needs a field table and a count above zero");
    }
    if ((uint64_t)table->size * count > LAM_MAX_AGENT_BYTES) {
        return lam_error_set(error, LAM_LIMIT, "%u of %s pass the limit of %d bytes an agent",
                             count, table->name, LAM_MAX_AGENT_BYTES);
    }
    return lam_table_check(table, error);
}

const char *lami_name_in_group(const char *name) {
    static const char prefix[] = "group.";
    return name && strncmp(name, prefix, sizeof prefix - 1) == 0 ? name + sizeof prefix - 1 : NULL;
}

lam_status lami_check_own_name(const char *name, lam_error *error) {
    if (lami_name_in_group(name)) {
        return lam_error_set(error, LAM_INVALID,
                             "names that begin with 'group.' are for reading a group's facts");
    }
    return LAM_OK;
}

static lam_status check_set(lam_world *world, const lami_archetype *archetype, lam_fact fact,
                            const lam_table *table, const void *values, uint32_t count) {
    const lami_fact *found = lami_fact_in(archetype, fact);
    if (!found) {
        if (fact.id - 1 >= world->fact_count) {
            lam_world_report(world, LAM_NOT_FOUND,
                             "lam_fact_set: there is no such fact; did declaring it fail?");
        } else {
            lam_world_report(world, LAM_NOT_FOUND,
                             "lam_fact_set: archetype '%s' has no fact '%s'; declare facts before "
                             "creating archetypes",
                             archetype->name, world->facts[fact.id - 1].name);
        }
        return LAM_NOT_FOUND;
    }
    if (found->writer != LAMI_BY_GAME && found->base == 0) {
        return lam_world_report(
            world, LAM_INVALID, "lam_fact_set: only '%s' may write fact '%s' of archetype '%s'",
            lami_writer_name(world, found->writer), found->name, archetype->name);
    }
    if (!values || !lami_tables_match(table, found->table) || count > found->slot.count) {
        return lam_world_report(world, LAM_INVALID,
                                "lam_fact_set: fact '%s' holds %u of %s, but was given %u of %s",
                                found->name, found->slot.count, found->table->name, count,
                                table && values ? table->name : "NULL");
    }
    for (uint32_t i = 0; i < count; i++) {
        const char *field = lam_table_find_non_finite(
            found->table, (const uint8_t *)values + (size_t)i * found->table->size);
        if (field) {
            return lam_world_report(world, LAM_INVALID,
                                    "lam_fact_set: '%s%s%s' of a %s was given NaN or infinity, so "
                                    "it keeps its last value",
                                    found->name, *field ? "." : "", field, archetype->name);
        }
    }
    return LAM_OK;
}

static bool differs(const lam_table *table, const uint8_t *first, const uint8_t *second,
                    uint32_t count) {
    /* Games set most facts to what they were. Bytes that differ may be only padding. */
    if (count == 0 || memcmp(first, second, (size_t)count * table->size) == 0) {
        return false;
    }
    for (size_t at = 0; at < (size_t)count * table->size; at += table->size) {
        if (!lam_table_equal(table, first + at, second + at)) {
            return true;
        }
    }
    return false;
}

/* While tracing. `own` is the fact before any layer's shift. */
static void stamp_fact(const lam_world *world, const lami_place *place, const lami_fact *own,
                       lam_cause cause) {
    const lami_stamp stamp = {cause, world->tick + !world->ticking};
    lami_stamp_fetch_ahead(place->archetype, place->row, own->slot.id - 1);
    *lami_stamp_of(place->archetype, place->row, own->slot.id - 1) = stamp;
    if (own->shifted != 0) {
        *lami_stamp_of(place->archetype, place->row, own->shifted - 1) = stamp;
    }
}

lam_status lam_fact_set(lam_world *world, lam_agent agent, lam_fact fact, const lam_table *table,
                        const void *values, uint32_t count) {
    lami_place *place = NULL;
    lam_status status = lami_guard_agent(world, __func__, agent, &place);
    if (status == LAM_OK) {
        status = check_set(world, place->archetype, fact, table, values, count);
    }
    if (status != LAM_OK) {
        return status;
    }
    const lami_fact *found = lami_fact_in(place->archetype, fact);
    uint8_t *facts = lami_cell(&place->archetype->columns[LAMI_FACTS], place->row);
    /* A trait that a layer shifts lies in two places. */
    const lami_fact *all = place->archetype->facts;
    const lami_fact *own = found->base != 0 ? &all[found->base - 1] : found;
    found = own->shifted != 0 ? &all[own->shifted - 1] : own;
    uint8_t *stored = facts + own->slot.offset;
    if (world->tracing && differs(found->table, stored, values, count)) {
        lam_reason reason = {"set", found->name, world->heard, .kind = LAM_REASON_SET};
        if (found->table == lam_type_table(LAM_FLOAT)) {
            reason.measure = "value";
            memcpy(&reason.value, values, sizeof reason.value);
        }
        stamp_fact(world, place, own, lam_cause_record(world, agent, &reason));
    }
    const size_t size = (size_t)count * found->table->size;
    memmove(stored, values, size);
    if (found->set_flag != 0 && count > 0) {
        facts[found->set_flag] = true;
    }
    if (own != found) {
        memcpy(facts + found->slot.offset, stored, size);
    }
    if (place->archetype->ladder && place->archetype->ladder->has_conditions) {
        lami_detail_reconsider(world, agent.index);
    }
    return LAM_OK;
}

lam_status lam_fact_explain(lam_world *world, lam_agent agent, lam_fact fact, lam_cause cause) {
    lami_place *place = NULL;
    const lam_status status = lami_guard_agent(world, __func__, agent, &place);
    if (status != LAM_OK) {
        return status;
    }
    const lami_fact *found = lami_fact_in(place->archetype, fact);
    if (!found || (found->writer != LAMI_BY_GAME && found->base == 0)) {
        return lam_world_report(world, found ? LAM_INVALID : LAM_NOT_FOUND,
                                "lam_fact_explain: archetype '%s' has no fact '%s' that the game "
                                "writes",
                                place->archetype->name,
                                fact.id - 1 < world->fact_count ? world->facts[fact.id - 1].name
                                                                : "");
    }
    const lami_fact *own = lami_base_of(place->archetype, found);
    if (world->tracing &&
        lami_cause_read(place->archetype, place->row, own->slot.id - 1).id != cause.id) {
        stamp_fact(world, place, own, cause);
    }
    return LAM_OK;
}

lam_status lam_fact_set_float(lam_world *world, lam_agent agent, lam_fact fact, float value) {
    return lam_fact_set(world, agent, fact, lam_type_table(LAM_FLOAT), &value, 1);
}

lam_status lam_fact_set_bool(lam_world *world, lam_agent agent, lam_fact fact, bool value) {
    return lam_fact_set(world, agent, fact, lam_type_table(LAM_BOOL), &value, 1);
}

lam_status lam_fact_set_int(lam_world *world, lam_agent agent, lam_fact fact, int32_t value) {
    return lam_fact_set(world, agent, fact, lam_type_table(LAM_INT), &value, 1);
}

lam_status lam_fact_set_vec2(lam_world *world, lam_agent agent, lam_fact fact, lam_vec2 value) {
    return lam_fact_set(world, agent, fact, lam_type_table(LAM_VEC2), &value, 1);
}

static bool is_published(const lam_world *world, const lami_fact *fact, int32_t layer) {
    return fact->writer == layer && (world->facts[fact->fact.id - 1].watchers >> layer & 1U);
}

static lami_stamp *published_cause(const lami_archetype *archetype, uint32_t row,
                                   const lami_fact *fact) {
    uint8_t *copy = lami_cell(&archetype->columns[LAMI_PUBLISHED], row);
    return (lami_stamp *)(copy + archetype->columns[LAMI_FACTS].stride) + (fact->slot.id - 1);
}

bool lami_published_open(lam_world *world, lami_archetype *archetype) {
    return lami_column_open(archetype, lami_allocator(world), LAMI_PUBLISHED,
                            archetype->columns[LAMI_FACTS].stride +
                                archetype->fact_count * (uint32_t)sizeof(lami_stamp));
}

static void publish(lam_world *world, lami_archetype *archetype, const lami_fact *fact) {
    const lami_column *facts = &archetype->columns[LAMI_FACTS];
    if (!lami_published_open(world, archetype)) {
        lami_out_of_memory(world, "sharing facts between agents");
        return;
    }
    for (uint32_t row = 0; row < archetype->rows; row++) {
        const uint8_t *live = lami_cell(facts, row);
        uint8_t *copy = lami_cell(&archetype->columns[LAMI_PUBLISHED], row);
        memcpy(copy + fact->slot.offset, live + fact->slot.offset, lami_fact_size(fact));
        *published_cause(archetype, row, fact) = lami_stamp_read(archetype, row, fact->slot.id - 1);
    }
}

void lami_facts_publish(lam_world *world, int32_t layer) {
    for (uint32_t i = 0; (world->watching >> layer & 1U) && i < world->archetype_count; i++) {
        lami_archetype *archetype = world->archetypes[i];
        for (uint32_t at = 0; archetype->rows > 0 && at < archetype->fact_count; at++) {
            if (is_published(world, &archetype->facts[at], layer)) {
                publish(world, archetype, &archetype->facts[at]);
            }
        }
    }
}

const void *lami_fact_peek(const lam_world *world, const lami_place *place, const lami_fact *fact,
                           lami_stamp *stamp) {
    const lami_archetype *archetype = place->archetype;
    const bool changing =
        lami_is_updating(world) && (fact->writer == world->layer || fact->writer == LAMI_BY_GROUP);
    if (!changing) {
        *stamp = lami_stamp_read(archetype, place->row, fact->slot.id - 1);
        return (uint8_t *)lami_cell(&archetype->columns[LAMI_FACTS], place->row) +
               fact->slot.offset;
    }
    const lami_column *published = &archetype->columns[LAMI_PUBLISHED];
    if (!is_published(world, fact, world->layer) || published->stride == 0) {
        return NULL;
    }
    *stamp = *published_cause(archetype, place->row, fact);
    return (uint8_t *)lami_cell(published, place->row) + fact->slot.offset;
}

const void *lam_fact_get(const lam_world *world, lam_agent agent, lam_fact fact,
                         const lam_table *table) {
    const lami_place *place = lami_place_of(world, agent);
    const lami_fact *found = place ? lami_fact_in(place->archetype, fact) : NULL;
    lami_stamp stamp;
    return found && lami_tables_match(table, found->table)
               ? lami_fact_peek(world, place, found, &stamp)
               : NULL;
}

float lam_fact_get_float(const lam_world *world, lam_agent agent, lam_fact fact) {
    const float *value = lam_fact_get(world, agent, fact, lam_type_table(LAM_FLOAT));
    return value ? *value : 0;
}

bool lam_fact_get_bool(const lam_world *world, lam_agent agent, lam_fact fact) {
    const bool *value = lam_fact_get(world, agent, fact, lam_type_table(LAM_BOOL));
    return value && *value;
}

int32_t lam_fact_get_int(const lam_world *world, lam_agent agent, lam_fact fact) {
    const int32_t *value = lam_fact_get(world, agent, fact, lam_type_table(LAM_INT));
    return value ? *value : 0;
}

lam_vec2 lam_fact_get_vec2(const lam_world *world, lam_agent agent, lam_fact fact) {
    const lam_vec2 *value = lam_fact_get(world, agent, fact, lam_type_table(LAM_VEC2));
    return value ? *value : (lam_vec2){0, 0};
}

lam_fact_info lam_fact_inspect(const lam_world *world, lam_agent agent, lam_fact fact) {
    const lami_place *place = lami_place_of(world, agent);
    const lami_fact *found = place ? lami_fact_in(place->archetype, fact) : NULL;
    if (!found) {
        return (lam_fact_info){"", ""};
    }
    lam_fact_info info = {found->name, lami_writer_name(world, found->writer), found->table,
                          found->slot.count};
    lami_stamp stamp = {0};
    lami_fact_peek(world, place, found, &stamp);
    info.cause = stamp.cause;
    return info;
}
