/* The tables of what the location layer and the users of smart objects tell each other. */
#include <lamina/core/offers.h>

static const lam_field direction_fields[] = {
    LAM_FIELD(lam_direction, kind, LAM_UINT32),    LAM_FIELD(lam_direction, name, LAM_NAME),
    LAM_FIELD(lam_direction, until, LAM_NAME),     LAM_FIELD(lam_direction, at, LAM_VEC2),
    LAM_FIELD(lam_direction, distance, LAM_FLOAT), LAM_FIELD(lam_direction, seconds, LAM_FLOAT),
    LAM_FIELD(lam_direction, amount, LAM_FLOAT),   LAM_FIELD(lam_direction, buttons, LAM_UINT32),
};
static const lam_table direction_table = LAM_TABLE(lam_direction, direction_fields);

const lam_table *lam_offer_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_offer, name, LAM_NAME),
        LAM_FIELD(lam_offer, need, LAM_NAME),
        LAM_FIELD(lam_offer, object, LAM_HANDLE),
        LAM_FIELD(lam_offer, center, LAM_VEC2),
        LAM_FIELD(lam_offer, facing, LAM_VEC2),
        LAM_FIELD(lam_offer, slot, LAM_UINT32),
        LAM_FIELD(lam_offer, take, LAM_UINT32),
        LAM_FIELD(lam_offer, claim, LAM_UINT32),
        LAM_FIELD(lam_offer, granted, LAM_BOOL),
        LAM_FIELD(lam_offer, place, LAM_UINT32),
        LAM_FIELD(lam_offer, direction_count, LAM_UINT32),
        LAM_FIELD_STRUCT(lam_offer, directions, &direction_table),
    };
    static const lam_table table = LAM_TABLE(lam_offer, fields);
    return &table;
}

lam_topic lam_usage_topic(lam_world *world) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_usage, want, LAM_NAME),
        LAM_FIELD(lam_usage, stage, LAM_UINT32),
        LAM_FIELD(lam_usage, claim, LAM_UINT32),
        LAM_FIELD(lam_usage, take, LAM_UINT32),
    };
    static const lam_table table = LAM_TABLE(lam_usage, fields);
    return lam_topic_declare(world, &(lam_topic_def){LAM_USAGE_TOPIC, &table});
}
