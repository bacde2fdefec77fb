#include <lamina/techniques/steer/formation.h>

const lam_table *lam_formation_state_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_formation_state, stage, LAM_UINT32),
        LAM_FIELD(lam_formation_state, arrived, LAM_BOOL),
        LAM_FIELD(lam_formation_state, stuck, LAM_BOOL),
        LAM_FIELD(lam_formation_state, narrowed, LAM_BOOL),
        LAM_FIELD(lam_formation_state, blocked, LAM_BOOL),
        LAM_FIELD(lam_formation_state, speed, LAM_FLOAT),
        LAM_FIELD(lam_formation_state, facing, LAM_VEC2),
        LAM_FIELD(lam_formation_state, revision, LAM_UINT32),
        LAM_FIELD(lam_formation_state, crumb_count, LAM_UINT32),
        LAM_FIELD(lam_formation_state, member_count, LAM_UINT32),
        LAM_FIELD(lam_formation_state, layout, LAM_UINT64),
        LAM_FIELD(lam_formation_state, shape, LAM_UINT64),
        LAM_FIELD(lam_formation_state, front, LAM_FLOAT),
        LAM_FIELD(lam_formation_state, scouted, LAM_FLOAT),
        LAM_FIELD(lam_formation_state, step, LAM_FLOAT),
        LAM_FIELD(lam_formation_state, radius, LAM_FLOAT),
        LAM_FIELD(lam_formation_state, half_width, LAM_FLOAT),
        LAM_FIELD(lam_formation_state, depth, LAM_FLOAT),
        LAM_FIELD(lam_formation_state, nose, LAM_FLOAT),
        LAM_FIELD(lam_formation_state, reach, LAM_FLOAT),
        LAM_FIELD(lam_formation_state, share, LAM_FLOAT),
        LAM_FIELD(lam_formation_state, held, LAM_FLOAT),
        LAM_FIELD(lam_formation_state, goal, LAM_VEC2),
        LAM_FIELD(lam_formation_state, approach, LAM_VEC2),
        LAM_FIELD(lam_formation_state, wanted_facing, LAM_VEC2),
        LAM_FIELD(lam_formation_state, finished, LAM_BOOL),
        LAM_FIELD(lam_formation_state, halting, LAM_BOOL),
        LAM_FIELD(lam_formation_state, redirected, LAM_BOOL),
        LAM_FIELD(lam_formation_state, changed, LAM_BOOL),
        LAM_FIELD(lam_formation_state, reshaped, LAM_BOOL),
    };
    static const lam_table table = LAM_TABLE(lam_formation_state, fields);
    return &table;
}

static const lam_field slot_fields[] = {
    LAM_FIELD(lam_formation_slot, offset, LAM_VEC2),
    LAM_FIELD(lam_formation_slot, rank, LAM_FLOAT),
    LAM_FIELD(lam_formation_slot, radius, LAM_FLOAT),
};
static const lam_table slot_table = LAM_TABLE(lam_formation_slot, slot_fields);

static const lam_field kept_fields[] = {
    LAM_FIELD_STRUCT(lam_marcher_state, slot, &slot_table),
    LAM_FIELD(lam_marcher_state, order, LAM_UINT32),
    LAM_FIELD(lam_marcher_state, along, LAM_FLOAT),
    LAM_FIELD(lam_marcher_state, aside, LAM_FLOAT),
    LAM_FIELD(lam_marcher_state, spot, LAM_VEC2),
    LAM_FIELD(lam_marcher_state, mark, LAM_VEC2),
    LAM_FIELD(lam_marcher_state, nearest, LAM_FLOAT),
    LAM_FIELD(lam_marcher_state, stalled, LAM_FLOAT),
    LAM_FIELD(lam_marcher_state, late, LAM_FLOAT),
};
static const lam_table kept_table = LAM_TABLE(lam_marcher_state, kept_fields);

const lam_table *lam_marcher_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_marcher, position, LAM_VEC2),       LAM_FIELD(lam_marcher, radius, LAM_FLOAT),
        LAM_FIELD(lam_marcher, speed, LAM_FLOAT),         LAM_FIELD(lam_marcher, rank, LAM_FLOAT),
        LAM_FIELD(lam_marcher, away, LAM_BOOL),           LAM_FIELD(lam_marcher, placed, LAM_BOOL),
        LAM_FIELD(lam_marcher, lost, LAM_BOOL),           LAM_FIELD(lam_marcher, place, LAM_VEC2),
        LAM_FIELD(lam_marcher, velocity, LAM_VEC2),       LAM_FIELD(lam_marcher, facing, LAM_VEC2),
        LAM_FIELD_STRUCT(lam_marcher, kept, &kept_table),
    };
    static const lam_table table = LAM_TABLE(lam_marcher, fields);
    return &table;
}

const lam_table *lam_crumb_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_crumb, position, LAM_VEC2), LAM_FIELD(lam_crumb, direction, LAM_VEC2),
        LAM_FIELD(lam_crumb, along, LAM_FLOAT),   LAM_FIELD(lam_crumb, room, LAM_FLOAT),
        LAM_FIELD(lam_crumb, measured, LAM_BOOL),
    };
    static const lam_table table = LAM_TABLE(lam_crumb, fields);
    return &table;
}
