#include "shape.h"
#include "memory.h"

#include <lamina/base/vectors.h>
#include <lamina/core/message.h>

typedef struct survey {
    uint16_t floats[LAM_MAX_PAYLOAD / sizeof(float)];
    uint32_t float_count;
    bool has_doubles;
    bool has_others;
} survey;

static void survey_table(survey *found, const lam_table *table, uint32_t base) {
    for (uint32_t i = 0; i < table->field_count; i++) {
        const lam_field *field = &table->fields[i];
        const uint32_t start = base + field->offset;
        if (field->type == LAM_STRUCT) {
            for (uint32_t at = 0; at < field->size; at += field->table->size) {
                survey_table(found, field->table, start + at);
            }
        } else if (field->type == LAM_FLOAT || field->type == LAM_VEC2) {
            for (uint32_t at = 0; at < field->size; at += (uint32_t)sizeof(float)) {
                found->floats[found->float_count++] = (uint16_t)(start + at);
            }
        } else {
            found->has_doubles |= field->type == LAM_DOUBLE;
            found->has_others = true;
        }
    }
}

lam_status lami_shape_make(lami_shape *shape, const lam_table *table, lam_arena *arena,
                           lam_error *error) {
    *shape = (lami_shape){0};
    if (!table) {
        return LAM_OK;
    }
    const lam_status status = lam_table_check(table, error);
    if (status != LAM_OK) {
        return status;
    }
    if (table->size > LAM_MAX_PAYLOAD) {
        return lam_error_set(error, LAM_LIMIT,
                             "%s has %u bytes, and the limit is %d; keep bulk data in a resource",
                             table->name, table->size, LAM_MAX_PAYLOAD);
    }
    survey found = {0};
    survey_table(&found, table, 0);
    uint16_t *floats = lam_arena_allocate(arena, found.float_count + 1, sizeof *floats);
    if (!floats) {
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory");
    }
    memcpy(floats, found.floats, found.float_count * sizeof *floats);
    *shape = (lami_shape){table,  table->size,       found.float_count,
                          floats, found.has_doubles, !found.has_others};
    return LAM_OK;
}

/* Copies words, and returns whether any would be NaN or infinite as a float. It has no branches, so
 * it vectorises. */
LAM_ALWAYS_INLINE bool copy_words(uint8_t *restrict to, const uint8_t *restrict from, size_t size) {
    const uint32_t exponent = 0x7F800000U, lowest = 0x00800000U;
    uint32_t carries = 0;
    for (size_t i = 0; i < size / sizeof(uint32_t); i++) {
        uint32_t bits;
        memcpy(&bits, from + i * sizeof bits, sizeof bits);
        memcpy(to + i * sizeof bits, &bits, sizeof bits);
        carries |= (bits & exponent) + lowest;
    }
    return carries >> 31 != 0;
}

#ifdef LAM_HAS_AVX2
LAM_TARGET_AVX2 static bool copy_words_avx2(uint8_t *restrict to, const uint8_t *restrict from,
                                            size_t size) {
    return copy_words(to, from, size);
}
#endif

static bool copy_and_suspect(uint8_t *to, const uint8_t *from, size_t size) {
#ifdef LAM_HAS_AVX2
    if (lam_vectors_choose(LAM_VECTORS_WIDEST) == LAM_VECTORS_AVX2) {
        return copy_words_avx2(to, from, size);
    }
#endif
    return copy_words(to, from, size);
}

uint32_t lami_shape_first_refused(const lami_shape *shape, const void *values, size_t size,
                                  uint32_t count) {
    if (!lami_shape_accepts(shape, values, size)) {
        return 0;
    }
    uint32_t index = 1;
    while (index < count &&
           lami_shape_accepts(shape, (const uint8_t *)values + index * size, size)) {
        index++;
    }
    return index;
}

bool lami_shape_copy(const lami_shape *shape, void *to, const void *values, uint32_t count) {
    const size_t size = (size_t)shape->size * count;
    bool is_suspect = shape->has_doubles || shape->float_count > 0;
    if (is_suspect && !shape->has_doubles && shape->size % sizeof(float) == 0) {
        is_suspect = copy_and_suspect(to, values, size);
    } else {
        lami_copy(to, values, size);
    }
    return !is_suspect || lami_shape_first_refused(shape, values, shape->size, count) == count;
}

void lami_shape_complain(const lami_shape *shape, const void *value, size_t size,
                         lam_error *error) {
    if (!shape->table) {
        lam_error_set(error, LAM_INVALID, "it takes no payload, but was given %zu bytes", size);
    } else if (size != shape->size || !value) {
        lam_error_set(error, LAM_INVALID, "it takes a %s of %u bytes, but was given %zu",
                      shape->table->name, shape->size, value ? size : 0);
    } else {
        const char *field = lam_table_find_non_finite(shape->table, value);
        lam_error_set(error, LAM_INVALID, "its %s is NaN or infinite",
                      field && *field ? field : "value");
    }
}
