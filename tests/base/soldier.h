/* A struct with every type of field, padding and an array of structs. */
#ifndef TESTS_BASE_SOLDIER_H
#define TESTS_BASE_SOLDIER_H

#include <lamina/base/field.h>
#include <lamina/base/maths.h>
#include <lamina/base/names.h>

typedef struct wound {
    bool open;
    float depth;
    lam_vec2 place;
    uint64_t why;
} wound;

typedef struct soldier {
    uint8_t rank;
    double pay;
    uint16_t marks[3];
    int32_t morale;
    uint32_t steps;
    uint64_t serial;
    lam_name name;
    uint64_t leader;
    wound wounds[3];
} soldier;

static const lam_field wound_fields[] = {
    LAM_FIELD(wound, open, LAM_BOOL),
    LAM_FIELD(wound, depth, LAM_FLOAT),
    LAM_FIELD(wound, place, LAM_VEC2),
    LAM_FIELD(wound, why, LAM_CAUSE),
};
static const lam_table wound_table = LAM_TABLE(wound, wound_fields);

static const lam_field soldier_fields[] = {
    LAM_FIELD(soldier, rank, LAM_UINT8),
    LAM_FIELD(soldier, pay, LAM_DOUBLE),
    LAM_FIELD(soldier, marks, LAM_UINT16),
    LAM_FIELD(soldier, morale, LAM_INT),
    LAM_FIELD(soldier, steps, LAM_UINT32),
    LAM_FIELD(soldier, serial, LAM_UINT64),
    LAM_FIELD(soldier, name, LAM_NAME),
    LAM_FIELD(soldier, leader, LAM_HANDLE),
    LAM_FIELD_STRUCT(soldier, wounds, &wound_table),
};
static const lam_table soldier_table = LAM_TABLE(soldier, soldier_fields);

static const soldier veteran = {
    3,
    12.5,
    {7, 8, 9},
    -4,
    70000,
    1ULL << 60,
    {99},
    0x500000005,
    {{true, 0.5f, {1, 2}, 11}, {false, 1.5f, {3, 4}, 12}, {true, 2.5f, {5, 6}, 13}},
};

#endif
