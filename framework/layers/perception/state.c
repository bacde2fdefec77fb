/* The field tables of the layer's private state. */
#include "senses.h"

static const lam_field memory_fields[] = {
    LAM_FIELD(memory, subject, LAM_HANDLE), LAM_FIELD(memory, position, LAM_VEC2),
    LAM_FIELD(memory, velocity, LAM_VEC2),  LAM_FIELD(memory, radius, LAM_FLOAT),
    LAM_FIELD(memory, stimulus, LAM_FLOAT), LAM_FIELD(memory, awareness, LAM_FLOAT),
    LAM_FIELD(memory, sensed, LAM_UINT32),  LAM_FIELD(memory, due, LAM_UINT32),
    LAM_FIELD(memory, current, LAM_UINT16), LAM_FIELD(memory, encounters, LAM_UINT8),
    LAM_FIELD(memory, contacts, LAM_UINT8), LAM_FIELD(memory, hold, LAM_UINT8),
    LAM_FIELD(memory, present, LAM_BOOL),   LAM_FIELD(memory, known, LAM_BOOL),
    LAM_FIELD(memory, untold, LAM_BOOL),
};

static const lam_field shift_fields[] = {
    LAM_FIELD(threshold_shift, amount, LAM_FLOAT),
    LAM_FIELD(threshold_shift, until, LAM_UINT32),
};
static const lam_table shift_table = LAM_TABLE(threshold_shift, shift_fields);

static const lam_field percept_fields[] = {
    LAM_FIELD(percept_state, count, LAM_UINT32),
    LAM_FIELD(percept_state, foremost, LAM_HANDLE),
    LAM_FIELD_STRUCT(percept_state, shifts, &shift_table),
};

static const lam_field flag_fields[] = {
    LAM_FIELD(flag_state, due, LAM_UINT32),
    LAM_FIELD_STRUCT(flag_state, shifts, &shift_table),
};

const lam_table *lami_senses_memory_table(void) {
    static const lam_table table = LAM_TABLE(memory, memory_fields);
    return &table;
}

const lam_table *lami_senses_percept_state_table(void) {
    static const lam_table table = LAM_TABLE(percept_state, percept_fields);
    return &table;
}

const lam_table *lami_senses_flag_state_table(void) {
    static const lam_table table = LAM_TABLE(flag_state, flag_fields);
    return &table;
}
