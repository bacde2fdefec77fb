/* A payload's or signal's table, prepared so that each value can be checked cheaply. */
#ifndef LAMINA_CORE_PRIVATE_SHAPE_H
#define LAMINA_CORE_PRIVATE_SHAPE_H

#include <lamina/base/field.h>
#include <lamina/base/memory.h>

#include <string.h>

typedef struct lami_shape {
    const lam_table *table; /* NULL for no payload */
    uint32_t size;
    uint32_t float_count;
    const uint16_t *floats; /* the offset of every float */
    bool has_doubles;
    bool only_floats; /* so it can be blended */
} lami_shape;

lam_status lami_shape_make(lami_shape *shape, const lam_table *table, lam_arena *arena,
                           lam_error *error);

/* Whether two tables, either of which may be NULL, describe the same thing. */
static inline bool lami_tables_match(const lam_table *first, const lam_table *second) {
    return first == second || (first && second && lam_table_same(first, second));
}

static inline bool lami_shape_accepts(const lami_shape *shape, const void *value, size_t size) {
    if (size != shape->size || (size > 0 && !value)) {
        return false;
    }
    const uint32_t exponent = 0x7F800000U; /* all ones in NaN and infinity */
    for (uint32_t i = 0; value && i < shape->float_count; i++) {
        uint32_t bits;
        memcpy(&bits, (const uint8_t *)value + shape->floats[i], sizeof bits);
        if ((bits & exponent) == exponent) {
            return false;
        }
    }
    return !(shape->has_doubles && lam_table_find_non_finite(shape->table, value));
}

/* The index of the first of an array of values that it does not accept; `count` if there is none.
 */
uint32_t lami_shape_first_refused(const lami_shape *shape, const void *values, size_t size,
                                  uint32_t count);

/* Copies an array of at least one value of its size, and returns whether it accepts them all. */
bool lami_shape_copy(const lami_shape *shape, void *to, const void *values, uint32_t count);

/* Says what is wrong with a value that the shape does not accept. */
void lami_shape_complain(const lami_shape *shape, const void *value, size_t size, lam_error *error);

#endif
