/* Declaring facts, and binding names to them, while an archetype compiles. */
#include "builder.h"

#include <lamina/core/fact.h>

lami_fact *lami_builder_find_fact(const lam_builder *builder, const char *name) {
    lami_fact *facts = builder->facts.items;
    for (uint32_t i = 0; name && i < builder->facts.count; i++) {
        if (strcmp(facts[i].name, name) == 0) {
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
        lami_builder_adopt_error(builder);
    }
    return fact;
}

static bool is_own_name(lam_builder *builder, const char *name) {
    lam_error error;
    if (lami_check_own_name(name, &error) != LAM_OK) {
        lam_builder_fail(builder, error.status, "'%s': %s", name, error.message);
    }
    return lam_builder_is_ok(builder);
}

lami_fact *lami_builder_add_fact(lam_builder *builder, const char *name, const lam_table *table,
                                 uint32_t count, int32_t writer) {
    const lami_fact *taken = lami_builder_find_fact(builder, name);
    if (taken) {
        lam_builder_fail(builder, LAM_INVALID,
                         "fact '%s' is already written by '%s', and a fact has one writer; rename "
                         "one of the two",
                         name, lami_writer_name(builder->world, taken->writer));
    }
    const lam_fact handle = writer == LAMI_BY_GROUP || is_own_name(builder, name)
                                ? intern(builder, name)
                                : (lam_fact){0};
    if (handle.id == 0) {
        return NULL;
    }
    const char *copy = builder->world->facts[handle.id - 1].name;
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

/* The fact behind a name such as "group.alarm": that of the newest archetype to have one. */
static const lami_fact *find_in_groups(const lam_builder *builder, const char *name) {
    const lam_world *world = builder->world;
    const char *own = lami_name_in_group(name);
    if (!own || lami_name_in_group(own)) {
        return NULL;
    }
    for (uint32_t i = world->archetype_count; i-- > 0;) {
        const lami_fact *fact = lami_fact_in(world->archetypes[i], lam_fact_find(world, own));
        if (fact) {
            return fact;
        }
    }
    /* Groups of one archetype may be members of each other. */
    return lami_builder_find_fact(builder, own);
}

const lam_table *lam_builder_fact_table(const lam_builder *builder, const char *name) {
    const lami_fact *fact = lami_builder_find_fact(builder, name);
    fact = fact ? fact : find_in_groups(builder, name);
    return fact ? fact->table : NULL;
}

static void watch(lam_builder *builder, lam_fact fact) {
    builder->world->facts[fact.id - 1].watchers |= 1U << builder->stage->layer;
    builder->world->watching |= 1U << builder->stage->layer;
}

/* Finds a fact for the layer to read, adding the copy of a group's if need be. */
static lami_fact *use_fact(lam_builder *builder, const char *name) {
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
    if (fact->writer == LAMI_BY_GROUP) {
        watch(builder, fact->mirrors);
    }
    fact->readers |= 1U << builder->stage->layer;
    if (fact->writer != builder->stage->layer) {
        lami_builder_wire(builder, LAMI_WIRE_READS_FACT, fact->name);
    }
    return fact;
}

static lam_status no_such_fact(const lam_builder *builder, const char *name, lam_error *error) {
    const char *own = lami_name_in_group(name);
    lam_hint hint = {own ? own : name};
    if (own) {
        lam_hint_offer_all(&hint, &builder->world->fact_names);
        return lam_error_set(error, LAM_NOT_FOUND,
                             "no group has a fact '%s' (create the group's archetype first)%s", own,
                             lam_hint_text(&hint));
    }
    const lami_fact *facts = builder->facts.items;
    for (uint32_t i = 0; i < builder->facts.count; i++) {
        lam_hint_offer(&hint, facts[i].name);
    }
    const char *nearest = lam_hint_text(&hint);
    return lam_error_set(error, LAM_NOT_FOUND, "there is no fact '%s'%s", name,
                         *nearest ? nearest
                                  : "; declare it before the archetype, or add it as a trait or a "
                                    "percept");
}

lam_slot lam_builder_bind(lam_builder *builder, const char *name, const lam_table *table) {
    const lami_fact *fact = use_fact(builder, name);
    if (!fact) {
        lam_error error;
        no_such_fact(builder, name ? name : "", &error);
        lam_builder_fail(builder, error.status, "%s", error.message);
    } else if (!lami_tables_match(fact->table, table)) {
        lam_builder_fail(builder, LAM_INVALID, "fact '%s' is a %s, but a %s is needed", name,
                         fact->table->name, table ? table->name : "table");
    }
    return fact && lam_builder_is_ok(builder) ? fact->slot : (lam_slot){0};
}

lam_slot lam_builder_trait(lam_builder *builder, const char *name, float fallback) {
    const lam_table *number = lam_type_table(LAM_FLOAT);
    if (!lam_builder_fact_table(builder, name)) {
        lami_fact *trait = lami_builder_add_fact(builder, name, number, 1, LAMI_BY_GAME);
        if (trait) {
            trait->initial = fallback;
            trait->assumed = true;
        }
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

/* Reads the "[3]" that `*rest` may begin with. */
static lam_status take_index(const lami_fact *fact, const char **rest, uint32_t *index,
                             lam_error *error) {
    const uint32_t count = fact->slot.count;
    const char *at = *rest;
    if (*at != '[') {
        return count == 1 ? LAM_OK
                          : lam_error_set(error, LAM_INVALID,
                                          "'%s' is a list; choose an item, as in %s[0]", fact->name,
                                          fact->name);
    }
    for (at++; *at >= '0' && *at <= '9' && *index < count; at++) {
        *index = *index * 10 + (uint32_t)(*at - '0');
    }
    if (*at != ']' || at == *rest + 1 || *index >= count) {
        return lam_error_set(error, LAM_INVALID, "an index of '%s' must be from 0 to %u",
                             fact->name, count - 1);
    }
    *rest = at + 1;
    return LAM_OK;
}

/* Facts' names may have dots of their own, so the longest one that begins the path wins. */
static lam_status find_path(void *user, const char *path, lam_field *found, lam_error *error) {
    lam_builder *builder = user;
    char name[LAM_NAME_LENGTH + 1];
    size_t length = strcspn(path, "[");
    length = length < sizeof name ? length : sizeof name - 1;
    memcpy(name, path, length);
    name[length] = '\0';
    const size_t shortest = lami_name_in_group(name) ? strlen("group.") : 0;
    for (char *dot;
         !lam_builder_fact_table(builder, name) && (dot = strrchr(name + shortest, '.'));) {
        *dot = '\0';
    }
    const lami_fact *fact = use_fact(builder, name);
    if (!fact) {
        return no_such_fact(builder, name, error);
    }
    const char *rest = path + strlen(name);
    uint32_t index = 0;
    lam_status status = take_index(fact, &rest, &index, error);
    if (status == LAM_OK) {
        status = lam_table_find(fact->table, rest + (*rest == '.'), found, error);
    }
    if (status == LAM_OK) {
        found->offset += fact->slot.offset + index * fact->table->size;
    }
    return status;
}

const lam_expression *lam_builder_expression(lam_builder *builder, const char *text) {
    if (!text || !lam_builder_is_ok(builder)) {
        return NULL;
    }
    lam_error error;
    const lam_expression *expression = lam_expression_compile(
        text, &(lam_scope){.find = find_path, .user = builder}, &builder->archetype->arena, &error);
    if (!expression) {
        lam_builder_fail(builder, error.status, "%s", error.message);
    }
    return expression;
}
