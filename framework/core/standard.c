/* The tables of the standard signals, messages and facts. */
#include "world.h"

static const lam_field request_fields[] = {
    LAM_FIELD(lam_request, behavior, LAM_NAME), LAM_FIELD(lam_request, target, LAM_HANDLE),
    LAM_FIELD(lam_request, position, LAM_VEC2), LAM_FIELD(lam_request, velocity, LAM_VEC2),
    LAM_FIELD(lam_request, radius, LAM_FLOAT),  LAM_FIELD(lam_request, tick, LAM_UINT32),
    LAM_FIELD(lam_request, take, LAM_UINT32),   LAM_FIELD(lam_request, remembered, LAM_BOOL),
    LAM_FIELD(lam_request, aimless, LAM_BOOL),  LAM_FIELD(lam_request, prompt, LAM_BOOL),
};
static const lam_table request_table = LAM_TABLE(lam_request, request_fields);

static const lam_field goal_fields[] = {
    LAM_FIELD(lam_goal, kind, LAM_UINT32),    LAM_FIELD(lam_goal, target, LAM_HANDLE),
    LAM_FIELD(lam_goal, position, LAM_VEC2),  LAM_FIELD(lam_goal, velocity, LAM_VEC2),
    LAM_FIELD(lam_goal, distance, LAM_FLOAT), LAM_FIELD(lam_goal, pace, LAM_FLOAT),
};
static const lam_table goal_table = LAM_TABLE(lam_goal, goal_fields);

static const lam_field aim_fields[] = {
    LAM_FIELD(lam_aim, target, LAM_HANDLE),
    LAM_FIELD(lam_aim, position, LAM_VEC2),
    LAM_FIELD(lam_aim, velocity, LAM_VEC2),
};
static const lam_table aim_table = LAM_TABLE(lam_aim, aim_fields);

static const lam_field gesture_fields[] = {
    LAM_FIELD(lam_gesture, name, LAM_NAME),
    LAM_FIELD(lam_gesture, take, LAM_UINT32),
    LAM_FIELD(lam_gesture, rate, LAM_FLOAT),
};
static const lam_table gesture_table = LAM_TABLE(lam_gesture, gesture_fields);

static const lam_field act_fields[] = {
    LAM_FIELD(lam_act, name, LAM_NAME),      LAM_FIELD(lam_act, agent, LAM_HANDLE),
    LAM_FIELD(lam_act, target, LAM_HANDLE),  LAM_FIELD(lam_act, position, LAM_VEC2),
    LAM_FIELD(lam_act, direction, LAM_VEC2), LAM_FIELD(lam_act, amount, LAM_FLOAT),
};
static const lam_table act_table = LAM_TABLE(lam_act, act_fields);

static const lam_field receipt_fields[] = {
    LAM_FIELD(lam_receipt, ticket, LAM_UINT64),
    LAM_FIELD(lam_receipt, outcome, LAM_UINT32),
    LAM_FIELD(lam_receipt, recipients, LAM_UINT32),
};
static const lam_table receipt_table = LAM_TABLE(lam_receipt, receipt_fields);

static const lam_field lifetime_fields[] = {
    LAM_FIELD(lam_lifetime, agent, LAM_HANDLE),
    LAM_FIELD(lam_lifetime, id, LAM_UINT64),
};
static const lam_table lifetime_table = LAM_TABLE(lam_lifetime, lifetime_fields);

static const lam_field contact_fields[] = {
    LAM_FIELD(lam_contact, other, LAM_HANDLE), LAM_FIELD(lam_contact, point, LAM_VEC2),
    LAM_FIELD(lam_contact, normal, LAM_VEC2),  LAM_FIELD(lam_contact, impulse, LAM_FLOAT),
    LAM_FIELD(lam_contact, ended, LAM_BOOL),
};
static const lam_table contact_table = LAM_TABLE(lam_contact, contact_fields);

static const lam_field sound_fields[] = {
    LAM_FIELD(lam_sound, name, LAM_NAME),     LAM_FIELD(lam_sound, maker, LAM_HANDLE),
    LAM_FIELD(lam_sound, position, LAM_VEC2), LAM_FIELD(lam_sound, loudness, LAM_FLOAT),
    LAM_FIELD(lam_sound, range, LAM_FLOAT),
};
static const lam_table sound_table = LAM_TABLE(lam_sound, sound_fields);

static const lam_field event_fields[] = {
    LAM_FIELD(lam_event, name, LAM_NAME),
    LAM_FIELD(lam_event, subject, LAM_HANDLE),
    LAM_FIELD(lam_event, position, LAM_VEC2),
};
static const lam_table event_table = LAM_TABLE(lam_event, event_fields);

static const lam_field finish_fields[] = {
    LAM_FIELD(lam_finish, behavior, LAM_NAME),
    LAM_FIELD(lam_finish, result, LAM_UINT32),
    LAM_FIELD(lam_finish, take, LAM_UINT32),
};
static const lam_table finish_table = LAM_TABLE(lam_finish, finish_fields);

static const lam_field cue_fields[] = {
    LAM_FIELD(lam_cue, name, LAM_NAME),    LAM_FIELD(lam_cue, clip, LAM_NAME),
    LAM_FIELD(lam_cue, channel, LAM_NAME), LAM_FIELD(lam_cue, gesture, LAM_NAME),
    LAM_FIELD(lam_cue, take, LAM_UINT32),
};
static const lam_table cue_table = LAM_TABLE(lam_cue, cue_fields);

static const lam_field order_fields[] = {
    LAM_FIELD(lam_order, name, LAM_NAME),     LAM_FIELD(lam_order, target, LAM_HANDLE),
    LAM_FIELD(lam_order, position, LAM_VEC2), LAM_FIELD(lam_order, velocity, LAM_VEC2),
    LAM_FIELD(lam_order, radius, LAM_FLOAT),  LAM_FIELD(lam_order, tick, LAM_UINT32),
    LAM_FIELD(lam_order, number, LAM_UINT32), LAM_FIELD(lam_order, role, LAM_NAME),
    LAM_FIELD(lam_order, urgency, LAM_FLOAT), LAM_FIELD(lam_order, remembered, LAM_BOOL),
    LAM_FIELD(lam_order, aimless, LAM_BOOL),
};
static const lam_table order_table = LAM_TABLE(lam_order, order_fields);

static const lam_field report_fields[] = {
    LAM_FIELD(lam_report, name, LAM_NAME),
    LAM_FIELD(lam_report, order, LAM_NAME),
    LAM_FIELD(lam_report, number, LAM_UINT32),
    LAM_FIELD(lam_report, amount, LAM_FLOAT),
};
static const lam_table report_table = LAM_TABLE(lam_report, report_fields);

static const lam_field percept_fields[] = {
    LAM_FIELD(lam_percept, visible, LAM_BOOL),   LAM_FIELD(lam_percept, known, LAM_BOOL),
    LAM_FIELD(lam_percept, agent, LAM_HANDLE),   LAM_FIELD(lam_percept, position, LAM_VEC2),
    LAM_FIELD(lam_percept, velocity, LAM_VEC2),  LAM_FIELD(lam_percept, radius, LAM_FLOAT),
    LAM_FIELD(lam_percept, distance, LAM_FLOAT), LAM_FIELD(lam_percept, age, LAM_FLOAT),
    LAM_FIELD(lam_percept, strength, LAM_FLOAT), LAM_FIELD(lam_percept, awareness, LAM_FLOAT),
    LAM_FIELD(lam_percept, impact, LAM_FLOAT),   LAM_FIELD(lam_percept, count, LAM_UINT32),
    LAM_FIELD(lam_percept, tick, LAM_UINT32),
};
static const lam_table percept_table = LAM_TABLE(lam_percept, percept_fields);

static const lam_field track_fields[] = {
    LAM_FIELD(lam_track, agent, LAM_HANDLE),  LAM_FIELD(lam_track, position, LAM_VEC2),
    LAM_FIELD(lam_track, velocity, LAM_VEC2), LAM_FIELD(lam_track, radius, LAM_FLOAT),
    LAM_FIELD(lam_track, age, LAM_FLOAT),     LAM_FIELD(lam_track, impact, LAM_FLOAT),
};
static const lam_table track_table = LAM_TABLE(lam_track, track_fields);

const lam_table *lam_percept_table(void) {
    return &percept_table;
}

const lam_table *lam_track_table(void) {
    return &track_table;
}

const lam_table *lam_request_table(void) {
    return &request_table;
}

/* In the order of the constants in standard.h, since handles count up from 1. */
lam_status lami_standard_declare(lam_world *world) {
    const lam_signal_def signals[] = {
        {"request", &request_table},
        {"move", &goal_table},
        {"aim", &aim_table},
        {"animate", &gesture_table},
        {"steer", lam_type_table(LAM_FLOAT)},
        {"throttle", lam_type_table(LAM_FLOAT)},
        {"velocity", lam_type_table(LAM_VEC2)},
        {"buttons", lam_type_table(LAM_UINT32)},
    };
    const lam_topic_def topics[] = {
        {"act", &act_table},           {"receipt", &receipt_table}, {"spawned", &lifetime_table},
        {"removed", &lifetime_table},  {"contact", &contact_table}, {"sound", &sound_table},
        {"noticed", &event_table},     {"lost", &event_table},      {"arrived", &event_table},
        {"stuck", &event_table},       {"finished", &finish_table}, {"cue", &cue_table},
        {"order", &order_table},       {"report", &report_table},   {"role", &event_table},
        {"unreachable", &event_table},
    };
    for (uint32_t i = 0; i < LAM_COUNT(signals); i++) {
        if (lam_signal_declare(world, &signals[i]).id == 0) {
            return world->error.status;
        }
    }
    for (uint32_t i = 0; i < LAM_COUNT(topics); i++) {
        const lam_topic topic = lam_topic_declare(world, &topics[i]);
        if (topic.id == 0) {
            return world->error.status;
        }
        if (topic.id != LAM_TOPIC_ORDER.id && topic.id != LAM_TOPIC_REPORT.id) {
            lam_topic_mark_notice(world, topic);
        }
    }
    return LAM_OK;
}

bool lam_world_next_act(lam_world *world, lam_act *act) {
    lam_message message;
    if (!act || !lam_bus_next(world, LAM_TOPIC_ACT, &message)) {
        return false;
    }
    memcpy(act, message.payload, sizeof *act);
    if (lam_agent_is_null(act->agent)) {
        act->agent = message.sender;
    }
    return true;
}
