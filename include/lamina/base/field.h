/* Field tables describe a struct by name, type and offset. Expressions, hashing and saving go
 * through them and never touch raw bytes, so padding and layout do not matter.
 *
 *     typedef struct wound { float depth; lam_vec2 place; } wound;
 *     static const lam_field wound_fields[] = {
 *         LAM_FIELD(wound, depth, LAM_FLOAT),
 *         LAM_FIELD(wound, place, LAM_VEC2),
 *     };
 *     static const lam_table wound_table = LAM_TABLE(wound, wound_fields);
 *
 * Lamina keeps pointers to tables, so make them static. What a table leaves out is neither hashed
 * nor saved.
 */
#ifndef LAMINA_BASE_FIELD_H
#define LAMINA_BASE_FIELD_H

#include <lamina/base/error.h>

/* The numbers are stored in saves. */
typedef enum lam_type {
    LAM_FLOAT,
    LAM_BOOL,
    LAM_INT, /* int32_t */
    LAM_UINT8,
    LAM_UINT16,
    LAM_UINT32,
    LAM_UINT64,
    LAM_DOUBLE,
    LAM_VEC2,
    LAM_NAME,
    LAM_HANDLE, /* two uint32_t, an index and a generation, such as lam_agent */
    LAM_CAUSE,  /* eight bytes that explain and never decide: not hashed, and zero once loaded */
    LAM_STRUCT, /* described by a table of its own */
} lam_type;

typedef struct lam_field {
    const char *name;
    lam_type type;
    uint32_t offset;
    uint32_t size;                 /* of the whole member; a multiple of its type's is an array */
    const struct lam_table *table; /* for LAM_STRUCT */
} lam_field;

typedef struct lam_table {
    const char *name;
    uint32_t size;
    const lam_field *fields;
    uint32_t field_count;
} lam_table;

/* Both take single members and arrays alike. */
#define LAM_FIELD(owner, member, type)                                                             \
    { #member, type, offsetof(owner, member), sizeof(((owner *)0)->member), NULL }
#define LAM_FIELD_STRUCT(owner, member, table)                                                     \
    { #member, LAM_STRUCT, offsetof(owner, member), sizeof(((owner *)0)->member), table }
#define LAM_TABLE(owner, fields)                                                                   \
    { #owner, sizeof(owner), fields, LAM_COUNT(fields) }

enum {
    LAM_TABLE_DEPTH = 8 /* tables within tables, at most */
};

/* The table of one plain value: a single field whose name is "". NULL for LAM_STRUCT. */
LAM_API const lam_table *lam_type_table(lam_type type);
LAM_API const char *lam_type_text(lam_type type);

/* Reads a value of a type from LAM_FLOAT to LAM_DOUBLE. A bool gives 0 or 1. */
LAM_API double lam_type_number(lam_type type, const void *at);

/* How many items a field holds: 1 unless it is an array. */
LAM_API uint32_t lam_field_count(const lam_field *field);

/* Refuses a table whose fields overlap, overrun, are misaligned, share a name, do not fit their
 * types or nest too deeply. The other functions expect a table that passes. */
LAM_API lam_status lam_table_check(const lam_table *table, lam_error *error);

/* Finds one plain value by a path such as "place.x" or "wounds[2].depth"; "" finds the value of a
 * plain table. The offset found counts from the start of the table's struct. A vector has the parts
 * x and y. The error offers the nearest name. */
LAM_API lam_status lam_table_find(const lam_table *table, const char *path, lam_field *found,
                                  lam_error *error);

/* Whether two tables describe the same struct. */
LAM_API bool lam_table_same(const lam_table *first, const lam_table *second);

/* Folds `count` structs into a hash that is the same on every platform. */
LAM_API uint64_t lam_table_hash(const lam_table *table, const void *values, size_t count,
                                uint64_t hash);

/* Whether two structs hold the same bits in every field, causes aside. */
LAM_API bool lam_table_equal(const lam_table *table, const void *first, const void *second);

/* The name of the first field that is NaN or infinite, or NULL if none is. */
LAM_API const char *lam_table_find_non_finite(const lam_table *table, const void *value);

#endif
