/* Reading arrays of structs into tables that may have changed since. No byte is trusted: a stored
 * description says only how far to step, and where to write comes from the live table alone.
 */
#include "archive_detail.h"

/* A struct may name only an earlier table, so descriptions cannot form a cycle. */
static bool read_field(archive_detail *detail, saved_table *table, saved_field *field) {
    field->key = lam_read_uint64(&detail->reader);
    const uint8_t type = lam_read_uint8(&detail->reader);
    field->count = lam_read_uint32(&detail->reader);
    const uint32_t inner = lam_read_uint32(&detail->reader);
    if (type == LAM_STRUCT && inner < detail->table_count) {
        field->table = &detail->tables[inner];
        field->item_bytes = field->table->bytes;
        table->depth = field->table->depth < table->depth ? table->depth : field->table->depth + 1;
    } else if (type < LAM_STRUCT && type != LAM_CAUSE) {
        field->item_bytes = lam_type_table((lam_type)type)->size;
    } else {
        return false;
    }
    field->type = (lam_type)type;
    const uint64_t bytes = (uint64_t)field->count * field->item_bytes;
    if (bytes == 0 || bytes > UINT32_MAX - table->bytes) {
        return false;
    }
    table->bytes += (uint32_t)bytes;
    return true;
}

static bool read_description(archive_detail *detail) {
    const uint32_t field_count = lam_read_uint32(&detail->reader);
    if (detail->table_count == detail->table_capacity ||
        field_count > detail->field_capacity - detail->field_count) {
        return false;
    }
    saved_table table = {detail->fields + detail->field_count, field_count, .depth = 1};
    for (uint32_t i = 0; i < field_count; i++) {
        if (!read_field(detail, &table, &table.fields[i])) {
            return false;
        }
    }
    detail->field_count += field_count;
    detail->tables[detail->table_count++] = table;
    /* A caller may well wrap a checked table in a few of its own. */
    return table.depth <= 2 * LAM_TABLE_DEPTH;
}

static saved_table *read_table(archive_detail *detail) {
    uint32_t number = lam_read_uint32(&detail->reader);
    for (; number == NEW_TABLE; number = lam_read_uint32(&detail->reader)) {
        if (!read_description(detail)) {
            return NULL;
        }
    }
    return number < detail->table_count ? &detail->tables[number] : NULL;
}

static void match_fields(saved_table *saved, const lam_table *table) {
    bool in_place = saved->bytes == table->size;
    uint32_t offset = 0;
    uint32_t next = 0;
    for (uint32_t i = 0; i < saved->field_count; i++) {
        saved_field *field = &saved->fields[i];
        field->match = NULL;
        /* Fields mostly keep their order, so each search starts where the last one ended. */
        for (uint32_t tried = 0; tried < table->field_count && !field->match; tried++) {
            const lam_field *live = &table->fields[next];
            next = (next + 1) % table->field_count;
            if (live->type == field->type && field_key(live) == field->key) {
                const uint32_t count = lam_field_count(live);
                field->match = live;
                field->matched_count = count < field->count ? count : field->count;
            }
        }
        in_place = in_place && field->match && field->match->offset == offset &&
                   field->matched_count == field->count && is_stored_verbatim(field->type);
        offset += field->count * field->item_bytes;
    }
    saved->matched = table;
    saved->verbatim = in_place;
}

static void load_items(saved_table *saved, const uint8_t *stored, const lam_table *table,
                       uint8_t *values, size_t count) {
    if (saved->matched != table) {
        match_fields(saved, table);
    }
    if (saved->verbatim) {
        memcpy(values, stored, count * saved->bytes);
        return;
    }
    for (size_t item = 0; item < count; item++, values += table->size) {
        for (uint32_t i = 0; i < saved->field_count; i++) {
            const saved_field *field = &saved->fields[i];
            const lam_field *live = field->match;
            if (live && field->table) {
                load_items(field->table, stored, live->table, values + live->offset,
                           field->matched_count);
            } else if (live) {
                convert_plain(field->type, values + live->offset, stored,
                              (size_t)field->matched_count * field->item_bytes);
            }
            stored += (size_t)field->count * field->item_bytes;
        }
    }
}

/* Returns whether there were any, so that a struct without them is visited only once. */
static bool clear_causes(const lam_table *table, uint8_t *values, size_t count) {
    bool any = false;
    for (uint32_t i = 0; i < table->field_count; i++) {
        const lam_field *field = &table->fields[i];
        bool found = field->type == LAM_CAUSE || field->type == LAM_STRUCT;
        for (size_t item = 0; found && item < count; item++) {
            uint8_t *value = values + item * table->size + field->offset;
            if (field->type == LAM_CAUSE) {
                memset(value, 0, field->size);
            } else {
                found = clear_causes(field->table, value, lam_field_count(field));
            }
        }
        any = any || found;
    }
    return any;
}

void lami_archive_load_values(lam_archive *archive, const lam_table *table, uint8_t *values,
                              size_t count) {
    archive_detail *detail = archive->detail;
    saved_table *saved = read_table(detail);
    if (!saved) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the %s has no table where one was expected",
                         detail->title);
        return;
    }
    const size_t item_bytes = saved->bytes > 0 ? saved->bytes : 1;
    const uint8_t *stored = lam_read_bytes(
        &detail->reader, count <= SIZE_MAX / item_bytes ? count * item_bytes : SIZE_MAX);
    if (stored && values) {
        load_items(saved, stored, table, values, count);
        clear_causes(table, values, count);
    }
}
