/* Writing arrays of structs, and each table's description the first time that it is used. */
#include "archive_detail.h"

/* The index lives in the archive's arena, and goes with it. */
#define HASH_NONFATAL_OOM 1
#define uthash_malloc(size) lam_arena_allocate(&detail->arena, 1, size)
#define uthash_free(block, size) ((void)(block))
#include <uthash.h>

typedef struct written_table {
    UT_hash_handle hh;
    const void *address;
    uint32_t number;
    uint32_t bytes; /* of one stored item */
    bool verbatim;  /* those bytes are just the struct's */
} written_table;

static const written_table *find_written(const archive_detail *detail, const void *address) {
    written_table *written = NULL;
    HASH_FIND_PTR(detail->written, &address, written);
    return written;
}

/* A struct's table must have been described. */
static uint32_t stored_bytes(const archive_detail *detail, const lam_field *field) {
    if (field->type == LAM_STRUCT) {
        const written_table *inner = find_written(detail, field->table);
        return inner ? lam_field_count(field) * inner->bytes : 0;
    }
    return field->type == LAM_CAUSE ? 0 : field->size;
}

static void write_description(archive_detail *detail, const lam_table *table,
                              uint32_t field_count) {
    lam_writer *writer = detail->writer;
    lam_write_uint32(writer, NEW_TABLE);
    lam_write_uint32(writer, field_count);
    for (uint32_t i = 0; i < table->field_count; i++) {
        const lam_field *field = &table->fields[i];
        if (stored_bytes(detail, field) > 0) {
            const written_table *inner =
                field->type == LAM_STRUCT ? find_written(detail, field->table) : NULL;
            lam_write_uint64(writer, field_key(field));
            lam_write_uint8(writer, (uint8_t)field->type);
            lam_write_uint32(writer, lam_field_count(field));
            lam_write_uint32(writer, inner ? inner->number : 0);
        }
    }
    detail->field_count += field_count;
}

/* NULL when out of memory. */
static const written_table *describe(archive_detail *detail, const lam_table *table) {
    const written_table *known = find_written(detail, table);
    if (known) {
        return known;
    }
    written_table *written = lam_arena_allocate(&detail->arena, 1, sizeof *written);
    if (!written) {
        return NULL;
    }
    uint32_t field_count = 0;
    bool in_place = true;
    for (uint32_t i = 0; i < table->field_count; i++) {
        const lam_field *field = &table->fields[i];
        if (field->type == LAM_STRUCT && !describe(detail, field->table)) {
            return NULL;
        }
        const uint32_t bytes = stored_bytes(detail, field);
        in_place = in_place && field->offset == written->bytes && is_stored_verbatim(field->type);
        written->bytes += bytes;
        field_count += bytes > 0;
    }
    written->address = table;
    written->number = detail->table_count++;
    written->verbatim = in_place && written->bytes == table->size;
    write_description(detail, table, field_count);
    HASH_ADD_PTR(detail->written, address, written);
    return written->hh.tbl ? written : NULL;
}

static uint8_t *store_items(uint8_t *stored, const lam_table *table, const uint8_t *values,
                            size_t count) {
    for (size_t item = 0; item < count; item++, values += table->size) {
        for (uint32_t i = 0; i < table->field_count; i++) {
            const lam_field *field = &table->fields[i];
            const uint8_t *value = values + field->offset;
            if (field->type == LAM_STRUCT) {
                stored = store_items(stored, field->table, value, lam_field_count(field));
            } else if (field->type != LAM_CAUSE) {
                convert_plain(field->type, stored, value, field->size);
                stored += field->size;
            }
        }
    }
    return stored;
}

void lami_archive_save_values(lam_archive *archive, const lam_table *table, const uint8_t *values,
                              size_t count) {
    lam_writer *writer = archive->detail->writer;
    const written_table *written = describe(archive->detail, table);
    if (!written || (written->bytes > 0 && count > SIZE_MAX / written->bytes)) {
        writer->failed = true;
        return;
    }
    lam_write_uint32(writer, written->number);
    uint8_t *stored = lam_write_space(writer, written->bytes > 0 ? count * written->bytes : count);
    if (!stored) {
        return;
    }
    if (written->bytes == 0) {
        memset(stored, 0, count);
    } else if (written->verbatim) {
        memcpy(stored, values, count * written->bytes);
    } else {
        store_items(stored, table, values, count);
    }
}
