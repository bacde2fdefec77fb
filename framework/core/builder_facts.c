/* Declaring facts, and binding names to them, while an archetype compiles. */
#include "builder.h"

#include <lamina/base/number.h>
#include <lamina/core/fact.h>

static const char base_prefix[] = "base.";

const char *lami_name_of_base(const char *name) {
    const size_t length = sizeof base_prefix - 1;
    return strncmp(name, base_prefix, length) == 0 ? name + length : NULL;
}

lami_fact *lami_builder_find_fact(const lam_builder *builder, const char *name) {
    lami_fact *facts = builder->facts.items;
    for (uint32_t i = 0; name && i < builder->facts.count; i++) {
        if (facts[i].fact.id != 0 && strcmp(facts[i].name, name) == 0) {
            return &facts[i];
        }
    }
    return NULL;
}

static lam_fact intern(lam_builder *builder, const char *name) {
    if (!lam_builder_is_ok(builder)) {
        return (lam_fact){0};
    }
    const lam_fact fact = lami_fact_intern(builder->world, name);
    if (fact.id == 0) {
        lami_builder_adopt_error(builder, name);
    }
    return fact;
}

static bool is_own_name(lam_builder *builder, const char *name) {
    lam_error error;
    if (lami_check_own_name(name, &error) != LAM_OK) {
        lam_builder_fault(builder, name, error.status, "'%s': %s", name, error.message);
        return false;
    }
    return lam_builder_is_ok(builder);
}

lami_fact *lami_builder_add_fact(lam_builder *builder, const char *name, const lam_table *table,
                                 uint32_t count, int32_t writer) {
    const lami_fact *taken = lami_builder_find_fact(builder, name);
    if (taken) {
        lam_builder_fault(builder, name, LAM_INVALID,
                          "fact '%s' is already written by '%s', and a fact has one writer; rename "
                          "one of the two",
                          name, lami_writer_name(builder->world, taken->writer));
        return NULL;
    }
    const lam_fact handle = writer == LAMI_BY_GROUP || is_own_name(builder, name)
                                ? intern(builder, name)
                                : (lam_fact){0};
    if (handle.id == 0) {
        return NULL;
    }
    const char *copy = builder->world->facts[handle.id - 1].name;
    lami_fact *awaited = lami_builder_stand_in(builder, name);
    if (awaited && table == awaited->table && count == 1 &&
        (awaited->base == 0 || writer == LAMI_BY_GAME)) {
        awaited->name = copy;
        awaited->fact = handle;
        awaited->writer = awaited->base != 0 ? awaited->writer : writer;
        return awaited;
    }
    const uint32_t offset = lami_layout_add(builder, &builder->fact_layout, copy, table, count);
    lami_fact *fact = lami_list_add(builder, &builder->facts, sizeof *fact);
    if (fact) {
        *fact = (lami_fact){copy, handle, table, {builder->facts.count, offset, count}, writer};
    }
    return fact;
}

lam_own_slot lam_builder_fact(lam_builder *builder, const char *name, const lam_table *table,
                              uint32_t count) {
    const lami_fact *fact =
        lami_builder_add_fact(builder, name, table, count, builder->stage->layer);
    if (!fact) {
        return (lam_own_slot){0};
    }
    lami_builder_wire(builder, LAMI_WIRE_WRITES_FACT, fact->name);
    return (lam_own_slot){fact->slot};
}

/* The fact behind a name such as "group.alarm": that of the newest archetype to have one. A reload
 * looks first where the first compile did, so that it finds the same. */
static const lami_fact *find_in_groups(const lam_builder *builder, const char *name) {
    const lam_world *world = builder->world;
    const char *own = lami_name_in_group(name);
    if (!own || lami_name_in_group(own)) {
        return NULL;
    }
    const lam_fact wanted = lam_fact_find(world, own);
    const uint32_t place = builder->archetype->handle.id - 1;
    const lami_fact *fact = NULL;
    for (uint32_t i = place; !fact && i-- > 0;) {
        fact = lami_fact_in(world->archetypes[i], wanted);
    }
    /* Groups of one archetype may be members of each other. */
    fact = fact ? fact : lami_builder_find_fact(builder, own);
    for (uint32_t i = place + 1; !fact && i < world->archetype_count; i++) {
        fact = lami_fact_in(world->archetypes[i], wanted);
    }
    return fact;
}

const lam_table *lam_builder_fact_table(const lam_builder *builder, const char *name) {
    const lami_fact *fact = lami_builder_find_fact(builder, name);
    fact = fact ? fact : find_in_groups(builder, name);
    return fact ? fact->table : NULL;
}

static void watch(lam_builder *builder, lam_fact fact) {
    lami_watch **end = &builder->archetype->watches;
    while (*end && ((*end)->fact.id != fact.id || (*end)->layer != builder->stage->layer)) {
        end = &(*end)->next;
    }
    if (!*end && (*end = lam_builder_allocate(builder, 1, sizeof **end))) {
        **end = (lami_watch){NULL, fact, builder->stage->layer};
    }
}

lami_fact *lami_builder_use_fact(lam_builder *builder, const char *name) {
    lami_fact *fact = lami_builder_find_fact(builder, name);
    const lami_fact *groups = fact ? NULL : find_in_groups(builder, name);
    if (groups) {
        const lam_fact original = groups->fact;
        fact =
            lami_builder_add_fact(builder, name, groups->table, groups->slot.count, LAMI_BY_GROUP);
        if (fact) {
            fact->mirrors = original;
        }
    }
    if (!fact || !lam_builder_is_ok(builder)) {
        return NULL;
    }
    if (fact->writer == LAMI_BY_GROUP && !builder->stage) {
        lam_builder_fault(builder, name, LAM_INVALID,
                          "only a layer can read a group's fact, such as '%s'", name);
    } else if (fact->writer == LAMI_BY_GROUP) {
        watch(builder, fact->mirrors);
    }
    fact->readers |= lami_builder_reader(builder);
    if (!builder->stage || fact->writer != builder->stage->layer) {
        lami_builder_wire(builder, LAMI_WIRE_READS_FACT, fact->name);
    }
    return fact;
}

lam_slot lam_builder_bind(lam_builder *builder, const char *name, const lam_table *table) {
    const lami_fact *fact = lami_builder_use_fact(builder, name);
    if (!fact) {
        fact = lami_builder_await(builder, name, table == lam_type_table(LAM_FLOAT), name, NULL);
    } else if (!lami_tables_match(fact->table, table)) {
        lam_builder_fault(builder, name, LAM_INVALID, "fact '%s' is a %s, but a %s is needed", name,
                          fact->table->name, table ? table->name : "table");
        return (lam_slot){0};
    }
    return fact ? fact->slot : (lam_slot){0};
}

lam_slot lam_builder_trait(lam_builder *builder, const char *name, float fallback) {
    const lam_table *number = lam_type_table(LAM_FLOAT);
    if (!lam_builder_fact_table(builder, name)) {
        lami_fact *trait = lami_builder_add_fact(builder, name, number, 1, LAMI_BY_GAME);
        if (!trait) {
            return (lam_slot){0};
        }
        trait->initial = fallback;
        trait->assumed = true;
    }
    return lam_builder_bind(builder, name, number);
}

lam_fact lam_builder_watch(lam_builder *builder, const char *name) {
    const lam_fact fact = is_own_name(builder, name) ? intern(builder, name) : (lam_fact){0};
    if (fact.id != 0) {
        watch(builder, fact);
    }
    return fact;
}

static lami_fact *fact_at(const lam_builder *builder, uint32_t slot_id) {
    return (lami_fact *)builder->facts.items + (slot_id - 1);
}

lam_slot lam_builder_bounded_trait(lam_builder *builder, const char *name, float fallback,
                                   float least, float most) {
    const lam_slot slot = lam_builder_trait(builder, name, fallback);
    const lami_fact *trait = slot.id != 0 ? fact_at(builder, slot.id) : NULL;
    if (trait && !trait->given && trait->base != 0) {
        trait = fact_at(builder, trait->base);
    }
    if (!trait || !trait->given || !isfinite(trait->initial) ||
        (trait->initial >= least && trait->initial <= most)) {
        return slot;
    }
    lam_error fault;
    if (most >= LAM_NEVER) {
        lam_error_set(&fault, LAM_INVALID, "the trait '%s' is %g, but must be at least %g", name,
                      (double)trait->initial, (double)least);
    } else {
        lam_error_set(&fault, LAM_INVALID, "the trait '%s' is %g, but must be from %g to %g", name,
                      (double)trait->initial, (double)least, (double)most);
    }
    /* It is the trait's fault, and the same one whichever part reads it. */
    lami_site site = lami_builder_site(builder, trait->given);
    site.part = "";
    lami_builder_record(builder, &site, &fault);
    return slot;
}

static bool can_shift(lam_builder *builder, const char *name, const lami_fact *trait) {
    const char *writer = lami_writer_name(builder->world, trait->writer);
    if (trait->base != 0 && trait->writer != builder->stage->layer) {
        lam_builder_fault(builder, name, LAM_INVALID,
                          "'%s' shifts the trait '%s' already, and only one layer may", writer,
                          name);
    } else if (trait->base == 0 && (trait->writer != LAMI_BY_GAME || trait->shifted != 0)) {
        lam_builder_fault(builder, name, LAM_INVALID,
                          "only a trait can be shifted, and '%s' is written by '%s'", name, writer);
    } else if (trait->table != lam_type_table(LAM_FLOAT) || trait->slot.count != 1) {
        lam_builder_fault(builder, name, LAM_INVALID,
                          "only a single number can be shifted, and '%s' is %u of %s", name,
                          trait->slot.count, trait->table->name);
    } else {
        return true;
    }
    return false;
}

/* The trait's own slot becomes the shifted one, because earlier layers may have bound it. */
lam_shifted_trait lam_builder_shift(lam_builder *builder, const char *name) {
    const lami_fact *trait = lami_builder_use_fact(builder, name);
    trait = trait ? trait : lami_builder_await(builder, name, true, name, NULL);
    if (!trait || !can_shift(builder, name, trait)) {
        return (lam_shifted_trait){0};
    }
    const uint32_t shifted = trait->slot.id;
    if (trait->base == 0) {
        char base_name[sizeof base_prefix + LAM_NAME_LENGTH];
        lam_format(base_name, sizeof base_name, "%s%s", base_prefix, trait->name);
        lami_fact *base = lami_builder_add_fact(builder, base_name, trait->table, 1, LAMI_BY_GAME);
        if (!base) {
            return (lam_shifted_trait){0};
        }
        base->shifted = shifted;
        base->readers |= fact_at(builder, shifted)->readers;
        fact_at(builder, shifted)->base = base->slot.id;
        fact_at(builder, shifted)->writer = builder->stage->layer;
    }
    trait = fact_at(builder, shifted);
    lami_builder_wire(builder, LAMI_WIRE_WRITES_FACT, trait->name);
    return (lam_shifted_trait){fact_at(builder, trait->base)->slot, {trait->slot}};
}
