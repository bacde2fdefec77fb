/* Hashing, comparing and inspecting the values that a table describes. */
#include <lamina/base/field.h>

#include "bytes.h"

#include <math.h>
#include <string.h>

/* Takes 32 bits at a time: a change in the top bit of 64 would pass the multiplication unmixed. */
static uint64_t fold(uint64_t hash, uint32_t word) {
    hash = (hash + word + 1) * GOLDEN_STEP;
    return hash ^ hash >> 32;
}

/* Processors differ in the sign and payload of the NaNs that they make, so all NaNs hash alike. */
static uint64_t hash_words(uint64_t hash, const uint8_t *bytes, size_t size, bool real) {
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, bytes + at, sizeof word);
        hash = fold(hash, real && (word & 0x7FFFFFFFU) > 0x7F800000U ? UINT32_MAX : word);
    }
    return hash;
}

static uint64_t hash_long_words(uint64_t hash, const uint8_t *bytes, size_t size, bool real) {
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, sizeof word);
        word = real && word << 1 > 0x7FFULL << 53 ? UINT64_MAX : word;
        hash = fold(fold(hash, (uint32_t)word), (uint32_t)(word >> 32));
    }
    return hash;
}

static uint64_t hash_field(uint64_t hash, const lam_field *field, const uint8_t *bytes) {
    switch (field->type) {
    case LAM_BOOL:
    case LAM_UINT8:
        for (size_t at = 0; at < field->size; at++) {
            hash = fold(hash, field->type == LAM_BOOL ? bytes[at] != 0 : bytes[at]);
        }
        return hash;
    case LAM_UINT16:
        for (size_t at = 0; at < field->size; at += sizeof(uint16_t)) {
            uint16_t word = 0;
            memcpy(&word, bytes + at, sizeof word);
            hash = fold(hash, word);
        }
        return hash;
    case LAM_FLOAT:
    case LAM_VEC2:
        return hash_words(hash, bytes, field->size, true);
    case LAM_UINT64:
    case LAM_DOUBLE:
        return hash_long_words(hash, bytes, field->size, field->type == LAM_DOUBLE);
    case LAM_CAUSE:
        return hash;
    case LAM_STRUCT:
        return lam_table_hash(field->table, bytes, lam_field_count(field), hash);
    default:
        return hash_words(hash, bytes, field->size, false);
    }
}

uint64_t lam_table_hash(const lam_table *table, const void *values, size_t count, uint64_t hash) {
    for (size_t item = 0; item < count; item++) {
        for (uint32_t i = 0; i < table->field_count; i++) {
            const lam_field *field = &table->fields[i];
            const size_t offset = item * table->size + field->offset;
            hash = hash_field(hash, field, (const uint8_t *)values + offset);
        }
    }
    return hash;
}

bool lam_table_equal(const lam_table *table, const void *first, const void *second) {
    for (uint32_t i = 0; i < table->field_count; i++) {
        const lam_field *field = &table->fields[i];
        const uint8_t *one = (const uint8_t *)first + field->offset;
        const uint8_t *other = (const uint8_t *)second + field->offset;
        if (field->type == LAM_STRUCT) {
            for (size_t at = 0; at < field->size; at += field->table->size) {
                if (!lam_table_equal(field->table, one + at, other + at)) {
                    return false;
                }
            }
        } else if (field->type != LAM_CAUSE && memcmp(one, other, field->size) != 0) {
            return false;
        }
    }
    return true;
}

static bool is_finite(const lam_field *field, const uint8_t *bytes) {
    bool finite = true;
    if (field->type == LAM_FLOAT || field->type == LAM_VEC2) {
        for (size_t at = 0; at < field->size; at += sizeof(float)) {
            float number = 0;
            memcpy(&number, bytes + at, sizeof number);
            finite = finite && isfinite(number);
        }
    } else if (field->type == LAM_DOUBLE) {
        for (size_t at = 0; at < field->size; at += sizeof(double)) {
            double number = 0;
            memcpy(&number, bytes + at, sizeof number);
            finite = finite && isfinite(number);
        }
    }
    return finite;
}

const char *lam_table_find_non_finite(const lam_table *table, const void *value) {
    for (uint32_t i = 0; i < table->field_count; i++) {
        const lam_field *field = &table->fields[i];
        const uint8_t *bytes = (const uint8_t *)value + field->offset;
        if (!is_finite(field, bytes)) {
            return field->name;
        }
        for (size_t at = 0; field->type == LAM_STRUCT && at < field->size;
             at += field->table->size) {
            const char *inner = lam_table_find_non_finite(field->table, bytes + at);
            if (inner) {
                return *inner ? inner : field->name;
            }
        }
    }
    return NULL;
}

double lam_type_number(lam_type type, const void *at) {
    switch (type) {
    case LAM_FLOAT:
        return (double)*(const float *)at;
    case LAM_BOOL:
        return *(const uint8_t *)at != 0;
    case LAM_INT:
        return *(const int32_t *)at;
    case LAM_UINT8:
        return *(const uint8_t *)at;
    case LAM_UINT16:
        return *(const uint16_t *)at;
    case LAM_UINT64:
        return (double)*(const uint64_t *)at;
    case LAM_DOUBLE:
        return *(const double *)at;
    default:
        return *(const uint32_t *)at;
    }
}
