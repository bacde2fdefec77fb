/* Paths into an agent's facts, such as "threats[1].position.x", and the expressions that use them.
 */
#include "builder.h"

#include <lamina/base/number.h>
#include <lamina/core/standard.h>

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
static lam_word fact_in_path(const lam_builder *builder, const char *path) {
    lam_word name;
    lam_format(name.text, sizeof name.text, "%.*s", (int)strcspn(path, "["), path);
    const char *within = lami_name_in_group(name.text);
    within = within ? within : name.text;
    if (lami_name_of_base(within) && !lam_builder_fact_table(builder, "base")) {
        within = lami_name_of_base(within);
    }
    for (char *dot; !lam_builder_fact_table(builder, name.text) &&
                    (dot = strrchr(name.text + (within - name.text), '.'));) {
        *dot = '\0';
    }
    return name;
}

/* A percept is mostly asked whether it is there, or how far. */
static lam_error more_parts(const lami_fact *fact, const char *path) {
    lam_error more = {0};
    if (lam_table_same(fact->table, lam_percept_table())) {
        lam_error_set(&more, LAM_OK, " or '%s.distance'", path);
    }
    return more;
}

static lam_status find_part(const lami_fact *fact, const char *path, lam_field *found,
                            lam_error *error) {
    const char *rest = path + strlen(fact->name);
    uint32_t index = 0;
    lam_status status = take_index(fact, &rest, &index, error);
    if (status != LAM_OK) {
        return status;
    }
    if (*rest == '\0' && fact->table->field_count > 0 && *fact->table->fields[0].name) {
        return lam_error_set(error, LAM_NOT_FOUND, "'%s' has parts; name one, such as '%s.%s'%s",
                             path, path, fact->table->fields[0].name,
                             more_parts(fact, path).message);
    }
    lam_error within;
    status = lam_table_find(fact->table, rest + (*rest == '.'), found, &within);
    if (status != LAM_OK) {
        return lam_error_set(error, status, "in '%s', %s", fact->name, within.message);
    }
    found->offset += fact->slot.offset + index * fact->table->size;
    return LAM_OK;
}

lam_status lam_builder_find_path(lam_builder *builder, const char *path, lam_field *found,
                                 bool *own, lam_error *error) {
    const lam_word name = fact_in_path(builder, path ? path : "");
    const lami_fact *fact = lami_builder_use_fact(builder, name.text);
    if (own) {
        *own = fact && fact->writer == builder->stage->layer;
    }
    if (fact) {
        return find_part(fact, path, found, error);
    }
    lam_hint hint;
    lam_error missing;
    const char *advice = lami_builder_explain_missing(builder, name.text, &hint, &missing);
    return lam_error_set(error, LAM_NOT_FOUND, "%s%s", missing.message,
                         *lam_hint_text(&hint) ? lam_hint_text(&hint) : advice);
}

typedef struct reading {
    lam_builder *builder;
    const char *text;
    lam_expression_spot spot;
} reading;

/* A fault with a place of its own need not hide those in the rest of the expression. */
static lam_status find_part_or_go_on(const reading *read, const lami_fact *fact, const char *path,
                                     lam_field *found, lam_error *error) {
    const lam_status status = find_part(fact, path, found, error);
    if (status == LAM_OK || lam_draft_place(read->builder->draft, read->spot.at).line == 0) {
        return status;
    }
    lam_builder_fault(read->builder, read->spot.at, status, "%s", error->message);
    *found = (lam_field){"", LAM_STRUCT};
    return LAM_OK;
}

static lam_status find_for_expression(void *user, const char *path, lam_field *found,
                                      lam_error *error) {
    const reading *read = user;
    const lam_word name = fact_in_path(read->builder, path);
    const lami_fact *fact = lami_builder_use_fact(read->builder, name.text);
    if (fact) {
        return find_part_or_go_on(read, fact, path, found, error);
    }
    bool truth = false;
    if (lam_value_to_truth(&(lam_value){LAM_VALUE_SCALAR, .text = path}, &truth)) {
        return lam_error_set(error, LAM_NOT_FOUND, "'%s' is no fact, but a truth", path);
    }
    fact = lami_builder_await(read->builder, name.text, strcmp(name.text, path) == 0, read->spot.at,
                              read->text);
    *found = (lam_field){"", LAM_STRUCT, fact ? fact->slot.offset : 0};
    return LAM_OK;
}

static void note_comparison(void *user, const char *path, const char *name, const char *at) {
    lam_builder_compare(((const reading *)user)->builder, path, name, at);
}

const lam_expression *lam_builder_expression(lam_builder *builder, const char *text) {
    if (!text || !lam_builder_is_ok(builder)) {
        return NULL;
    }
    reading read = {builder, text};
    const lam_scope scope = {
        .find = find_for_expression, .user = &read, .spot = &read.spot, .compare = note_comparison};
    lam_error error;
    const lam_expression *expression =
        lam_expression_compile(text, &scope, &builder->archetype->arena, &error);
    if (!expression) {
        const bool has_column = read.spot.reason.status != LAM_OK &&
                                lam_draft_place(builder->draft, read.spot.at).line > 0;
        lam_builder_fault(builder, has_column ? read.spot.at : text, error.status, "%s",
                          has_column ? read.spot.reason.message : error.message);
    }
    return lam_builder_is_ok(builder) ? expression : NULL;
}
