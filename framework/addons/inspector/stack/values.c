/* Rows in the making, and any value in them by its field table. */
#include "teller.h"

#include <lamina/techniques/decide/clauses.h>

#include <string.h>

enum {
    BRIEF = 16,        /* letters, after which a summary takes no more fields */
    MOST_ITEMS = 4,    /* of an array, on a line */
    FIELDS_IN_LINE = 3 /* a struct with more has a row for each */
};

void lami_relate_after(lami_teller *teller, const char *joint, const char *format, ...) {
    lam_error words;
    va_list values;
    va_start(values, format);
    lam_error_set_list(&words, LAM_OK, format, values);
    va_end(values);
    lam_write_text(&teller->text, "%s%s", teller->text.size > 0 ? joint : "", words.message);
}

void lami_relate_number(lami_teller *teller, float number) {
    if (number >= LAM_NEVER) {
        lami_relate(teller, "never");
    } else {
        lam_words_number((double)number, &teller->text);
    }
}

void lami_relate_point(lami_teller *teller, lam_vec2 point) {
    lam_words_value(teller->inspected, lam_type_table(LAM_VEC2), &point, &teller->text);
}

void lami_relate_agent(lami_teller *teller, lam_agent agent) {
    lam_words_agent(teller->inspected, agent, &teller->text);
}

void lami_relate_target(lami_teller *teller, lam_agent agent, lam_vec2 place) {
    if (lam_agent_is_null(agent)) {
        lami_relate_point(teller, place);
    } else {
        lami_relate_agent(teller, agent);
    }
}

typedef struct shortfall {
    lami_teller *teller;
    uint32_t count;
} shortfall;

/* A clause that holds is a ground for failing only where a `not` stands before it. */
static void tell_clause(void *user, const lam_clause *clause) {
    shortfall *lack = user;
    const bool is_bare = !clause->holds || !strchr(clause->text, ' ');
    if (lack->count == 0) {
        lami_relate_also(lack->teller, "needs %s%s%s%s", clause->holds ? "not " : "",
                         is_bare ? "" : "(", clause->text, is_bare ? "" : ")");
    } else if (lack->count == 1) {
        lami_relate(lack->teller, " ...");
    }
    lack->count++;
}

void lami_relate_need(lami_teller *teller, const lam_expression *condition, const void *facts) {
    shortfall lack = {teller};
    lam_expression_grounds(condition, facts, tell_clause, &lack);
    if (lack.count == 0) {
        lami_relate_also(teller, "needs %s", lam_expression_text(condition));
    }
}

static bool is_plain(const lam_table *table) {
    return table->field_count == 1 && table->fields[0].name[0] == '\0';
}

/* Causes count as zero, so that tracing changes no text. */
static bool is_zero(const lam_field *field, const void *owner) {
    const uint8_t *bytes = (const uint8_t *)owner + field->offset;
    if (field->type == LAM_STRUCT) {
        for (uint32_t at = 0; at < field->size; at += field->table->size) {
            for (uint32_t i = 0; i < field->table->field_count; i++) {
                if (!is_zero(&field->table->fields[i], bytes + at)) {
                    return false;
                }
            }
        }
        return true;
    }
    for (uint32_t i = 0; field->type != LAM_CAUSE && i < field->size; i++) {
        if (bytes[i] != 0) {
            return false;
        }
    }
    return true;
}

static void tell_items(lami_teller *teller, const lam_table *table, const void *values,
                       uint32_t count, bool is_within) {
    if (count > 1 && !is_plain(table)) {
        lami_relate(teller, "a list of %u", count);
        return;
    }
    const bool is_braced = !is_plain(table) && is_within;
    lami_relate(teller, "%s", count > 1 ? "[" : "");
    for (uint32_t i = 0; i < count && i < MOST_ITEMS; i++) {
        lami_relate(teller, "%s%s", i > 0 ? ", " : "", is_braced ? "{" : "");
        lami_relate_value(teller, table, (const uint8_t *)values + (size_t)i * table->size);
        lami_relate(teller, "%s", is_braced ? "}" : "");
    }
    if (count > MOST_ITEMS) {
        lami_relate(teller, " and %u more", count - MOST_ITEMS);
    }
    lami_relate(teller, "%s", count > 1 ? "]" : "");
}

static void tell_named(lami_teller *teller, const lam_field *field, const void *owner) {
    lami_relate(teller, "%s", field->name);
    if (field->type != LAM_BOOL || lam_field_count(field) > 1) {
        lami_relate(teller, " ");
        tell_items(teller, lami_table_of_field(field), (const uint8_t *)owner + field->offset,
                   lam_field_count(field), true);
    }
}

void lami_relate_field(lami_teller *teller, const lam_field *field, const void *owner) {
    if (!is_zero(field, owner)) {
        lami_relate_also(teller, "%s", "");
        tell_named(teller, field, owner);
    }
}

void lami_relate_value(lami_teller *teller, const lam_table *table, const void *value) {
    if (is_plain(table) && table->fields[0].type == LAM_FLOAT) {
        lami_relate_number(teller, *(const float *)value);
        return;
    }
    if (is_plain(table)) {
        lam_words_value(teller->inspected, table, value, &teller->text);
        return;
    }
    uint32_t told = 0;
    for (uint32_t i = 0; i < table->field_count; i++) {
        if (!is_zero(&table->fields[i], value)) {
            lami_relate(teller, "%s", told++ > 0 ? ", " : "");
            tell_named(teller, &table->fields[i], value);
        }
    }
    lami_relate(teller, "%s", told > 0 ? "" : "none");
}

/* A condition may have been written over several lines. */
static void join_lines(lam_writer *text) {
    size_t kept = 0;
    for (size_t i = 0; i < text->size; i++) {
        const bool is_break = text->bytes[i] == '\n';
        while (is_break && i + 1 < text->size && text->bytes[i + 1] == ' ') {
            i++;
        }
        text->bytes[kept++] = is_break ? ' ' : text->bytes[i];
    }
    text->bytes[kept] = '\0';
}

void lami_relate_row(lami_teller *teller, const lam_outline_row *row) {
    const bool has_text = teller->text.size > 0 && !teller->text.failed;
    if (has_text) {
        join_lines(&teller->text);
    }
    lam_outline_add(teller->rows, row, "%s", has_text ? (const char *)teller->text.bytes : "");
    teller->text.size = 0;
}

static bool has_type(const lam_table *table, lam_type type) {
    return is_plain(table) && table->fields[0].type == type;
}

/* As much of a struct as suits a row under which the rest is folded. */
static void tell_foremost(lami_teller *teller, const lam_table *table, const void *value) {
    for (uint32_t i = 0; i < table->field_count && teller->text.size < BRIEF; i++) {
        if (table->fields[i].type != LAM_STRUCT && lam_field_count(&table->fields[i]) == 1) {
            lami_relate_field(teller, &table->fields[i], value);
        }
    }
}

void lami_relate_values(lami_teller *teller, lam_outline_row row, const lam_table *table,
                        const void *values, uint32_t count) {
    if (has_type(table, LAM_CAUSE)) {
        return;
    }
    if (count == 1 && has_type(table, LAM_HANDLE)) {
        memcpy(&row.subject, values, sizeof row.subject);
    }
    const bool is_spread = count == 1 && table->field_count > FIELDS_IN_LINE;
    if (is_spread) {
        tell_foremost(teller, table, values);
    } else {
        tell_items(teller, table, values, count, false);
    }
    lami_relate_row(teller, &row);
    for (uint32_t i = 0; is_spread && i < table->field_count; i++) {
        const lam_field *field = &table->fields[i];
        lami_relate_values(teller,
                           (lam_outline_row){field->name, row.depth + 1, .cause = row.cause},
                           lami_table_of_field(field), (const uint8_t *)values + field->offset,
                           lam_field_count(field));
    }
}
