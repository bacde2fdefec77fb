/* What a table says: its types, whether it is sound, and where a path leads. */
#include <lamina/base/field.h>

#include <lamina/base/maths.h>
#include <lamina/base/names.h>

#include <stdio.h>
#include <string.h>

typedef struct plain_type {
    lam_table table;
    lam_field field;
    uint32_t alignment;
} plain_type;

#define PLAIN(type, name, size, aligned_as)                                                        \
    [type] = {{name, size, &plain_types[type].field, 1}, {"", type, 0, size}, _Alignof(aligned_as)}

static const plain_type plain_types[LAM_STRUCT] = {
    PLAIN(LAM_FLOAT, "float", 4, float),      PLAIN(LAM_BOOL, "bool", 1, bool),
    PLAIN(LAM_INT, "int", 4, int32_t),        PLAIN(LAM_UINT8, "uint8", 1, uint8_t),
    PLAIN(LAM_UINT16, "uint16", 2, uint16_t), PLAIN(LAM_UINT32, "uint32", 4, uint32_t),
    PLAIN(LAM_UINT64, "uint64", 8, uint64_t), PLAIN(LAM_DOUBLE, "double", 8, double),
    PLAIN(LAM_VEC2, "vec2", 8, float),        PLAIN(LAM_NAME, "name", 4, uint32_t),
    PLAIN(LAM_HANDLE, "handle", 8, uint32_t), PLAIN(LAM_CAUSE, "cause", 8, uint32_t),
};

static const lam_field vector_fields[] = {
    LAM_FIELD(lam_vec2, x, LAM_FLOAT),
    LAM_FIELD(lam_vec2, y, LAM_FLOAT),
};
static const lam_table vector_parts = LAM_TABLE(lam_vec2, vector_fields);

const lam_table *lam_type_table(lam_type type) {
    return (uint32_t)type < LAM_STRUCT ? &plain_types[type].table : NULL;
}

const char *lam_type_text(lam_type type) {
    const lam_table *table = lam_type_table(type);
    return table ? table->name : type == LAM_STRUCT ? "struct" : "unknown type";
}

static uint32_t item_size(const lam_field *field) {
    const lam_table *item = field->type == LAM_STRUCT ? field->table : lam_type_table(field->type);
    return item ? item->size : 0;
}

uint32_t lam_field_count(const lam_field *field) {
    const uint32_t size = item_size(field);
    return size > 0 ? field->size / size : 0;
}

static const char *title_of(const lam_table *table) {
    return table->name ? table->name : "(unnamed)";
}

static lam_status refuse_field(const lam_table *table, const lam_field *field, const char *fault,
                               lam_error *error) {
    return lam_error_set(error, LAM_INVALID, "field '%s' (%s, %u bytes at %u) of table '%s' %s",
                         field->name, lam_type_text(field->type), field->size, field->offset,
                         title_of(table), fault);
}

static lam_status check_against_earlier(const lam_table *table, const lam_field *field,
                                        lam_error *error) {
    for (const lam_field *other = table->fields; other != field; other++) {
        if (strcmp(other->name, field->name) == 0) {
            return refuse_field(table, field, "is listed twice", error);
        }
        if (field->offset < other->offset + other->size &&
            other->offset < field->offset + field->size) {
            return lam_error_set(error, LAM_INVALID, "fields '%s' and '%s' of table '%s' overlap",
                                 other->name, field->name, title_of(table));
        }
    }
    return LAM_OK;
}

static lam_status check_table(const lam_table *table, uint32_t depth, uint32_t *alignment,
                              lam_error *error);

static lam_status check_field(const lam_table *table, const lam_field *field, uint32_t depth,
                              uint32_t *alignment, lam_error *error) {
    if (field->type == LAM_STRUCT) {
        if (!field->table) {
            return refuse_field(table, field, "has no table; use LAM_FIELD_STRUCT", error);
        }
        const lam_status status = check_table(field->table, depth + 1, alignment, error);
        if (status != LAM_OK) {
            return status;
        }
    } else if (lam_type_table(field->type)) {
        *alignment = plain_types[field->type].alignment;
    } else {
        return refuse_field(table, field, "needs one of the types of lam_type", error);
    }
    const uint32_t size = item_size(field);
    if (size == 0 || field->size == 0 || field->size % size != 0) {
        return refuse_field(table, field, "does not fit its type; match it to the member's", error);
    }
    if ((uint64_t)field->offset + field->size > table->size) {
        return refuse_field(table, field, "runs past the end of the struct", error);
    }
    if (field->offset % *alignment != 0 || (field->size > size && size % *alignment != 0)) {
        return refuse_field(table, field, "is misaligned for its type", error);
    }
    return check_against_earlier(table, field, error);
}

static lam_status check_table(const lam_table *table, uint32_t depth, uint32_t *alignment,
                              lam_error *error) {
    if (depth > LAM_TABLE_DEPTH) {
        return lam_error_set(error, LAM_LIMIT,
                             "table '%s' is nested more than %d deep, or contains itself",
                             title_of(table), LAM_TABLE_DEPTH);
    }
    *alignment = 1;
    for (uint32_t i = 0; i < table->field_count; i++) {
        if (!table->fields || !table->fields[i].name) {
            return lam_error_set(error, LAM_INVALID, "field %u of table '%s' has no name", i,
                                 title_of(table));
        }
        uint32_t needed = 1;
        const lam_status status = check_field(table, &table->fields[i], depth, &needed, error);
        if (status != LAM_OK) {
            return status;
        }
        *alignment = needed > *alignment ? needed : *alignment;
    }
    return LAM_OK;
}

lam_status lam_table_check(const lam_table *table, lam_error *error) {
    uint32_t alignment = 1;
    return table ? check_table(table, 1, &alignment, error)
                 : lam_error_set(error, LAM_INVALID, "the field table is NULL");
}

/* The field whose name begins the path. A name may hold dots itself, so the longest wins; the
 * nameless field of a plain table begins any path. */
static const lam_field *first_step(const lam_table *table, const char *path) {
    const lam_field *best = NULL;
    for (uint32_t i = 0; i < table->field_count; i++) {
        const lam_field *field = &table->fields[i];
        const size_t length = strlen(field->name);
        const bool begins = length == 0 || (strncmp(path, field->name, length) == 0 &&
                                            strchr(".[", path[length]) != NULL);
        if (begins && (!best || length > strlen(best->name))) {
            best = field;
        }
    }
    return best;
}

static lam_status report_unknown(const lam_table *table, const char *path, const char *rest,
                                 lam_error *error) {
    if (*rest == '\0') {
        return lam_error_set(error, LAM_NOT_FOUND, "'%s' has parts; name one, such as '%s%s%s'",
                             *path ? path : table->name, path, *path ? "." : "",
                             table->field_count > 0 ? table->fields[0].name : "");
    }
    char word[LAM_NAME_LENGTH + 1];
    snprintf(word, sizeof word, "%.*s", (int)strcspn(rest, ".["), rest);
    lam_hint hint = {word};
    for (uint32_t i = 0; i < table->field_count; i++) {
        lam_hint_offer(&hint, table->fields[i].name);
    }
    if (rest == path) {
        return lam_error_set(error, LAM_NOT_FOUND, "nothing is named '%s'%s", word,
                             lam_hint_text(&hint));
    }
    return lam_error_set(error, LAM_NOT_FOUND, "'%.*s' has no part '%s'%s",
                         (int)(rest - path) - (rest[-1] == '.'), path, word, lam_hint_text(&hint));
}

/* Steps over "[index]". Only an array needs one. */
static bool read_index(const char **rest, uint32_t count, uint32_t *index) {
    const char *next = *rest;
    if (*next != '[') {
        return count == 1;
    }
    uint64_t number = 0;
    for (next++; *next >= '0' && *next <= '9' && number < count; next++) {
        number = number * 10 + (uint64_t)(*next - '0');
    }
    if (next == *rest + 1 || *next != ']' || number >= count || !strchr(".[", next[1])) {
        return false;
    }
    *index = (uint32_t)number;
    *rest = next + 1;
    return true;
}

lam_status lam_table_find(const lam_table *table, const char *path, lam_field *found,
                          lam_error *error) {
    if (!table || !path || !found) {
        return lam_error_set(error, LAM_INVALID,
                             "finding a field needs a table, a path and a place");
    }
    uint32_t offset = 0;
    for (const char *rest = path;;) {
        const lam_field *field = first_step(table, rest);
        if (!field) {
            return report_unknown(table, path, rest, error);
        }
        rest += strlen(field->name);
        uint32_t index = 0;
        if (!read_index(&rest, lam_field_count(field), &index)) {
            return lam_error_set(error, LAM_NOT_FOUND, "'%.*s' takes an index from [0] to [%u]",
                                 (int)(rest - path), path, lam_field_count(field) - 1);
        }
        offset += field->offset + index * item_size(field);
        if (*rest == '\0' && field->type != LAM_STRUCT) {
            *found = (lam_field){field->name, field->type, offset, item_size(field)};
            return LAM_OK;
        }
        if (field->type != LAM_STRUCT && field->type != LAM_VEC2) {
            return lam_error_set(error, LAM_NOT_FOUND, "'%s' asks for a part of a plain %s", path,
                                 lam_type_text(field->type));
        }
        table = field->type == LAM_STRUCT ? field->table : &vector_parts;
        rest += rest[0] == '.' && rest[1] != '\0';
    }
}

bool lam_table_same(const lam_table *first, const lam_table *second) {
    if (first == second) {
        return true;
    }
    if (!first || !second || first->size != second->size ||
        first->field_count != second->field_count) {
        return false;
    }
    for (uint32_t i = 0; i < first->field_count; i++) {
        const lam_field *one = &first->fields[i];
        const lam_field *other = &second->fields[i];
        if (one->type != other->type || one->offset != other->offset || one->size != other->size ||
            strcmp(one->name, other->name) != 0 ||
            (one->type == LAM_STRUCT && !lam_table_same(one->table, other->table))) {
            return false;
        }
    }
    return true;
}
