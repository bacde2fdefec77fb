/* An archive's bytes, all little-endian:
 *
 *     header   kind (4), version (4), checksum of all that follows (8), length of the whole (8),
 *              how many tables (4) and fields (4) are described
 *     number   8 bytes; a count has 4
 *     text     its length (1), its bytes, and a zero
 *     values   any new tables, inner ones first; the number of their table (4); each item's fields
 *              in order, without padding. An item with nothing to store takes one byte.
 *     table    NEW_TABLE (4), how many fields (4), and for each: the hash of its name (8), its type
 *              (1), how many items (4), and the number of its table if it is a struct (4)
 *
 * Tables are numbered as they appear. Causes, and structs that hold nothing else, are left out.
 */
#ifndef LAMINA_BASE_ARCHIVE_DETAIL_H
#define LAMINA_BASE_ARCHIVE_DETAIL_H

#include <lamina/base/archive.h>

#include "bytes.h"

#include <string.h>

#define NEW_TABLE UINT32_MAX

enum {
    TABLE_BYTES = 8,
    FIELD_BYTES = 17,
};

typedef struct saved_field {
    uint64_t key;
    lam_type type;
    uint32_t count;
    uint32_t item_bytes;
    struct saved_table *table;
    const lam_field *match; /* in the table last matched; NULL to skip */
    uint32_t matched_count;
} saved_field;

typedef struct saved_table {
    saved_field *fields;
    uint32_t field_count;
    uint32_t bytes; /* of one stored item */
    uint32_t depth;
    const lam_table *matched;
    bool verbatim; /* the stored bytes are just those of the matched struct */
} saved_table;

typedef struct lam_archive_detail {
    lam_arena arena; /* holds all else here, and this struct too */
    const char *title;
    uint32_t table_count;
    uint32_t field_count;

    lam_writer *writer;
    size_t start;
    struct written_table *written;

    lam_reader reader;
    saved_table *tables;
    saved_field *fields;
    uint32_t table_capacity;
    uint32_t field_capacity;
} archive_detail;

void lami_archive_save_values(lam_archive *archive, const lam_table *table, const uint8_t *values,
                              size_t count);
void lami_archive_load_values(lam_archive *archive, const lam_table *table, uint8_t *values,
                              size_t count);

static inline uint64_t field_key(const lam_field *field) {
    return lam_hash_bytes(0, field->name, strlen(field->name));
}

/* Whether a type's stored bytes are the same as its bytes in memory. */
static inline bool is_stored_verbatim(lam_type type) {
    return type != LAM_BOOL && type != LAM_STRUCT && host_is_little_endian();
}

/* Copies plain values to or from their stored form: the change is the same either way. */
static inline void convert_plain(lam_type type, uint8_t *to, const uint8_t *from, size_t size) {
    if (is_stored_verbatim(type)) {
        memcpy(to, from, size);
    } else if (type == LAM_BOOL) {
        for (size_t i = 0; i < size; i++) {
            to[i] = from[i] != 0;
        }
    } else {
        const size_t word = type == LAM_VEC2 || type == LAM_HANDLE ? 4 : lam_type_table(type)->size;
        for (size_t i = 0; i < size; i++) {
            to[i] = from[i ^ (word - 1)];
        }
    }
}

#endif
