#include "dispatches.h"

static const lam_field stock_fields[] = {
    LAM_FIELD_STRUCT(dispatch_stock, stock, &game_stock_table),
    LAM_FIELD(dispatch_stock, in_command, LAM_BOOL),
};
const lam_table dispatch_stock_table = LAM_TABLE(dispatch_stock, stock_fields);

static const lam_field own_fields[] = {
    LAM_FIELD_STRUCT(dispatch_own, thing, &game_thing_table),
    LAM_FIELD_STRUCT(dispatch_own, order, &game_order_table),
    LAM_FIELD(dispatch_own, order_count, LAM_UINT32),
    LAM_FIELD_STRUCT(dispatch_own, works, &game_work_table),
    LAM_FIELD(dispatch_own, work_count, LAM_UINT32),
    LAM_FIELD(dispatch_own, progress, LAM_FLOAT),
    LAM_FIELD(dispatch_own, shelter, LAM_UINT32),
};
const lam_table dispatch_own_table = LAM_TABLE(dispatch_own, own_fields);

static const lam_field sighting_fields[] = {
    LAM_FIELD_STRUCT(dispatch_sighting, thing, &game_thing_table),
    LAM_FIELD(dispatch_sighting, view, LAM_UINT32),
};
static const lam_table dispatch_sighting_table = LAM_TABLE(dispatch_sighting, sighting_fields);

bool dispatch_declare(lam_world *world, dispatch_topics *topics) {
    *topics = (dispatch_topics){
        lam_topic_declare(world, &(lam_topic_def){"stock", &dispatch_stock_table}),
        lam_topic_declare(world, &(lam_topic_def){"own", &dispatch_own_table}),
        lam_topic_declare(world, &(lam_topic_def){"other", &dispatch_sighting_table}),
        lam_topic_declare(world, &(lam_topic_def){"event", &game_event_table}),
    };
    return topics->stock.id && topics->own.id && topics->sighting.id && topics->event.id;
}
