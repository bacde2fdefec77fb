#include <lamina/techniques/steer/racecraft.h>

static const lam_field spot_fields[] = {
    LAM_FIELD(lam_racetrack_spot, along, LAM_FLOAT),
    LAM_FIELD(lam_racetrack_spot, across, LAM_FLOAT),
};
static const lam_table spot_table = LAM_TABLE(lam_racetrack_spot, spot_fields);

static const lam_field racer_fields[] = {
    LAM_FIELD(lam_racer, id, LAM_UINT32),        LAM_FIELD(lam_racer, mate, LAM_BOOL),
    LAM_FIELD(lam_racer, position, LAM_VEC2),    LAM_FIELD_STRUCT(lam_racer, spot, &spot_table),
    LAM_FIELD(lam_racer, distance, LAM_FLOAT),   LAM_FIELD(lam_racer, offset, LAM_FLOAT),
    LAM_FIELD(lam_racer, speed, LAM_FLOAT),      LAM_FIELD(lam_racer, drift, LAM_FLOAT),
    LAM_FIELD(lam_racer, sweep, LAM_FLOAT),      LAM_FIELD(lam_racer, half_length, LAM_FLOAT),
    LAM_FIELD(lam_racer, half_width, LAM_FLOAT), LAM_FIELD(lam_racer, line_speed, LAM_FLOAT),
    LAM_FIELD(lam_racer, curvature, LAM_FLOAT),  LAM_FIELD(lam_racer, left_edge, LAM_FLOAT),
    LAM_FIELD(lam_racer, right_edge, LAM_FLOAT), LAM_FIELD(lam_racer, left_room, LAM_FLOAT),
    LAM_FIELD(lam_racer, right_room, LAM_FLOAT), LAM_FIELD(lam_racer, gap, LAM_FLOAT),
    LAM_FIELD(lam_racer, beside, LAM_INT),       LAM_FIELD(lam_racer, shut, LAM_BOOL),
    LAM_FIELD(lam_racer, hazard, LAM_BOOL),      LAM_FIELD(lam_racer, still, LAM_FLOAT),
    LAM_FIELD(lam_racer, braking, LAM_FLOAT),    LAM_FIELD(lam_racer, metre, LAM_FLOAT),
};
static const lam_table racer_table = LAM_TABLE(lam_racer, racer_fields);

static const lam_field neighbour_fields[] = {
    LAM_FIELD(lam_race_neighbor, known, LAM_BOOL),
    LAM_FIELD(lam_race_neighbor, mate, LAM_BOOL),
    LAM_FIELD(lam_race_neighbor, id, LAM_UINT32),
    LAM_FIELD(lam_race_neighbor, gap, LAM_FLOAT),
    LAM_FIELD(lam_race_neighbor, seconds, LAM_FLOAT),
    LAM_FIELD(lam_race_neighbor, closing, LAM_FLOAT),
    LAM_FIELD(lam_race_neighbor, gain, LAM_FLOAT),
    LAM_FIELD(lam_race_neighbor, settling, LAM_FLOAT),
};
static const lam_table neighbour_table = LAM_TABLE(lam_race_neighbor, neighbour_fields);

static const lam_field traffic_fields[] = {
    LAM_FIELD_STRUCT(lam_traffic, self, &racer_table),
    LAM_FIELD(lam_traffic, grip, LAM_FLOAT),
    LAM_FIELD(lam_traffic, risk, LAM_FLOAT),
    LAM_FIELD_STRUCT(lam_traffic, rivals, &racer_table),
    LAM_FIELD(lam_traffic, count, LAM_UINT32),
    LAM_FIELD_STRUCT(lam_traffic, ahead, &neighbour_table),
    LAM_FIELD_STRUCT(lam_traffic, behind, &neighbour_table),
    LAM_FIELD(lam_traffic, elapsed, LAM_FLOAT),
    LAM_FIELD(lam_traffic, alongside, LAM_BOOL),
    LAM_FIELD(lam_traffic, chance, LAM_FLOAT),
    LAM_FIELD(lam_traffic, opening, LAM_FLOAT),
    LAM_FIELD(lam_traffic, threat, LAM_FLOAT),
    LAM_FIELD(lam_traffic, allowance, LAM_FLOAT),
    LAM_FIELD(lam_traffic, hazard, LAM_BOOL),
    LAM_FIELD(lam_traffic, blocked, LAM_BOOL),
};
static const lam_table traffic_table = LAM_TABLE(lam_traffic, traffic_fields);

const lam_table *lam_traffic_table(void) {
    return &traffic_table;
}
