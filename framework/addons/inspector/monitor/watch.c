/* An expression is compiled once, against a block of its own. For each agent the facts that it
 * reads are found by name and copied into that block, so one serves every archetype and version. */
#include "monitor.h"

#include <lamina/base/number.h>
#include <lamina/core/fact.h>
#include <lamina/techniques/decide/expression.h>

#include <string.h>

enum {
    MOST_INPUTS = 16
};

static const char group_prefix[] = "group.";

typedef struct input {
    const char *path;
    const char *fact_name;
    const char *part; /* within one item of the fact */
    uint32_t item;
    bool of_group;
    lam_type type;

    lam_fact fact;
    const lam_table *table; /* the last that was met in this round */
    bool fits;              /* it has the part, with that type */
    lam_field field;
} input;

struct lami_watched {
    const lam_expression *expression;
    input inputs[MOST_INPUTS];
    uint64_t values[MOST_INPUTS];
    uint32_t count;
};

typedef struct compiling {
    const lam_world *world;
    lami_watched *watched;
    lam_arena *arena;
} compiling;

/* Finds the part of a fact that the rest of a path names. */
static lam_status find_part(const lam_listing *fact, const char *rest, input *found,
                            lam_error *error) {
    found->item = 0;
    if (*rest == '[') {
        const char *at = rest + 1;
        for (; *at >= '0' && *at <= '9' && found->item < fact->count; at++) {
            found->item = found->item * 10 + (uint32_t)(*at - '0');
        }
        if (*at != ']' || at == rest + 1 || found->item >= fact->count) {
            return lam_error_set(error, LAM_INVALID, "an index of '%s' must be from 0 to %u",
                                 fact->name, fact->count - 1);
        }
        rest = at + 1;
    } else if (fact->count > 1) {
        return lam_error_set(error, LAM_INVALID, "'%s' is a list; choose an item, as in %s[0]",
                             fact->name, fact->name);
    }
    if (!*rest && fact->table->field_count > 0 && *fact->table->fields[0].name) {
        return lam_error_set(error, LAM_NOT_FOUND, "'%s' has parts; name one, such as '%s.%s'",
                             fact->name, fact->name, fact->table->fields[0].name);
    }
    found->part = rest + (*rest == '.');
    lam_error within;
    if (lam_table_find(fact->table, found->part, &found->field, &within) != LAM_OK) {
        return lam_error_set(error, within.status, "in '%s', %s", fact->name, within.message);
    }
    found->type = found->field.type;
    found->fact_name = fact->name;
    return LAM_OK;
}

/* Facts' names may have dots of their own, so the fault is that of the longest that begins the
 * path.
 */
static lam_status find_in_archetypes(const lam_world *world, const char *path, input *found,
                                     lam_error *error) {
    lam_hint hint = {path};
    size_t longest = 0;
    lam_error fault = {0};
    for (lam_listing kind = {LAM_LISTED_ARCHETYPES}; lam_world_next_listed(world, &kind);) {
        lam_listing fact = {LAM_LISTED_FACTS, .archetype = lam_archetype_find(world, kind.name)};
        while (lam_world_next_listed(world, &fact)) {
            const size_t length = strlen(fact.name);
            lam_hint_offer(&hint, fact.name);
            if (strncmp(path, fact.name, length) != 0 || !strchr(".[", path[length])) {
                continue;
            }
            if (find_part(&fact, path + length, found, length > longest ? &fault : NULL) ==
                LAM_OK) {
                return LAM_OK;
            }
            longest = length > longest ? length : longest;
        }
    }
    return longest > 0 ? lam_error_set(error, fault.status, "%s", fault.message)
                       : lam_error_set(error, LAM_NOT_FOUND, "no archetype has a fact '%s'%s", path,
                                       lam_hint_text(&hint));
}

static lam_status add_input(const compiling *work, const char *path, lam_error *error) {
    if (work->watched->count == MOST_INPUTS) {
        return lam_error_set(error, LAM_LIMIT, "a breakpoint can read at most %d values",
                             MOST_INPUTS);
    }
    input added = {lam_arena_copy_text(work->arena, path)};
    added.of_group = strncmp(path, group_prefix, strlen(group_prefix)) == 0;
    if (added.path) {
        const char *own = added.path + (added.of_group ? strlen(group_prefix) : 0);
        const lam_status status = find_in_archetypes(work->world, own, &added, error);
        if (status != LAM_OK) {
            return status;
        }
        added.fact_name = lam_arena_copy_text(work->arena, added.fact_name);
    }
    if (!added.fact_name) {
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory for a breakpoint");
    }
    work->watched->inputs[work->watched->count++] = added;
    return LAM_OK;
}

static lam_status find_for_expression(void *user, const char *path, lam_field *found,
                                      lam_error *error) {
    const compiling *work = user;
    const lami_watched *watched = work->watched;
    uint32_t at = 0;
    while (at < watched->count && strcmp(watched->inputs[at].path, path) != 0) {
        at++;
    }
    const lam_status status = at == watched->count ? add_input(work, path, error) : LAM_OK;
    if (status == LAM_OK) {
        const input *one = &watched->inputs[at];
        *found = (lam_field){one->path, one->type, at * (uint32_t)sizeof *watched->values,
                             lam_type_table(one->type)->size};
    }
    return status;
}

lami_watched *lami_watched_compile(const lam_world *world, const char *text, lam_arena *arena,
                                   lam_error *error) {
    lami_watched *watched = lam_arena_allocate(arena, 1, sizeof *watched);
    if (!watched) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a breakpoint");
        return NULL;
    }
    compiling work = {world, watched, arena};
    const lam_scope scope = {.find = find_for_expression, .user = &work};
    watched->expression = lam_expression_compile(text, &scope, arena, error);
    if (watched->expression && watched->count == 0) {
        lam_error_set(error, LAM_INVALID, "'%s' reads no fact, so it can never become true", text);
    }
    return watched->expression && watched->count > 0 ? watched : NULL;
}

void lami_watched_bind(lami_watched *watched, const lam_world *world) {
    for (input *one = watched->inputs; one != watched->inputs + watched->count; one++) {
        one->fact = lam_fact_find(world, one->fact_name);
        one->table = NULL;
    }
}

static bool read_input(input *one, const lam_world *world, lam_agent agent, uint64_t *value) {
    agent = one->of_group ? lam_agent_group(world, agent) : agent;
    const lam_fact_info info = lam_fact_inspect(world, agent, one->fact);
    if (!info.table || one->item >= info.count) {
        return false;
    }
    if (info.table != one->table) {
        one->table = info.table;
        one->fits = lam_table_find(info.table, one->part, &one->field, NULL) == LAM_OK &&
                    one->field.type == one->type;
    }
    const uint8_t *items = one->fits ? lam_fact_get(world, agent, one->fact, info.table) : NULL;
    if (items) {
        memcpy(value, items + (size_t)one->item * info.table->size + one->field.offset,
               lam_type_table(one->type)->size);
    }
    return items != NULL;
}

bool lami_watched_holds(lami_watched *watched, const lam_world *world, lam_agent agent) {
    for (uint32_t i = 0; i < watched->count; i++) {
        if (!read_input(&watched->inputs[i], world, agent, &watched->values[i])) {
            return false;
        }
    }
    return lam_expression_holds(watched->expression, watched->values);
}

void lami_watched_write(const lami_watched *watched, const lam_inspected *inspected,
                        lam_writer *text) {
    for (uint32_t i = 0; i < watched->count; i++) {
        lam_write_text(text, "%s", i > 0 ? ", " : "");
        lam_words_clean(watched->inputs[i].path, text);
        lam_write_text(text, " is ");
        lam_words_value(inspected, lam_type_table(watched->inputs[i].type), &watched->values[i],
                        text);
    }
}
