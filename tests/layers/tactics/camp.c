#include "camp.h"

#include <stdio.h>
#include <string.h>

static void append(char *text, const char *format, ...) LAM_PRINTF(2, 3);

static void append(char *text, const char *format, ...) {
    lam_error piece = {0};
    va_list values;
    va_start(values, format);
    lam_error_set_list(&piece, LAM_OK, format, values);
    va_end(values);
    const size_t length = strlen(text);
    snprintf(text + length, CAMP_TEXT - length, "%s", piece.message);
}

static void complain(void *user, const lam_error *report) {
    append(((camp *)user)->complaints, "%s\n", report->message);
}

static void move_bodies(void *user, lam_world *world) {
    camp *place = user;
    for (lam_agent agent = {0}; lam_world_next_agent(world, &agent);) {
        if (!lam_agent_body(world, agent)) {
            continue;
        }
        lam_body body = *lam_agent_body(world, agent);
        if (lam_agent_layer_state(world, agent, "motion") != LAM_LAYER_ABSENT) {
            body.velocity = lam_agent_drive(world, agent).velocity;
        }
        body.position = lam_plane_wrap(
            lam_world_plane(world), lam_vec2_advance(body.position, body.velocity, 1.0f / SECOND));
        lam_agent_set_body(world, agent, &body);
    }
    for (lam_act act; lam_world_next_act(world, &act);) {
        append(place->acts, "%s@%u ", lam_world_name_text(world, act.name), lam_world_tick(world));
        place->last_act = act;
    }
}

static void overhear(void *user, lam_world *world, const lam_message *message) {
    camp *place = user;
    if (message->topic.id == LAM_TOPIC_REPORT.id) {
        const lam_report *report = message->payload;
        append(place->reports, "%s:%u ", lam_world_name_text(world, report->name),
               message->sender.index);
    } else if (message->topic.id == LAM_TOPIC_ROLE.id) {
        place->role_changes++;
    } else if (((const lam_order *)message->payload)->name.id != 0) {
        place->orders++;
    } else {
        place->withdrawals++;
    }
}

bool camp_try_open(camp *place, lam_world_def def) {
    def.layers = lam_layers_standard();
    def.on_report = complain;
    def.after_tick = move_bodies;
    def.user = place;
    *place = (camp){0};
    place->world = lam_world_create(&def, NULL);
    place->data = place->world ? lam_data_create(&(lam_data_def){place->world}, NULL) : NULL;
    bool is_whole = place->data &&
                    lam_archetype_create(place->world, &(lam_archetype_def){"prey", "prey"}).id &&
                    lam_topic_declare(place->world, &(lam_topic_def){"alarm"}).id;
    const lam_topic topics[] = {LAM_TOPIC_REPORT, LAM_TOPIC_ROLE, LAM_TOPIC_ORDER};
    for (uint32_t i = 0; is_whole && i < LAM_COUNT(topics); i++) {
        is_whole = lam_bus_listen(place->world, &(lam_listener_def){topics[i], overhear, place}).id;
    }
    return is_whole;
}

void camp_open(camp *place) {
    REQUIRE(camp_try_open(place, (lam_world_def){0}));
}

void camp_close(camp *place) {
    CHECK_TEXT(place->complaints, "");
    lam_data_destroy(place->data);
    lam_world_destroy(place->world);
}

static lam_status hold(camp *place, const char *name, const char *yaml, lam_error *error) {
    snprintf(place->text, sizeof place->text, "%s.yaml", name);
    return lam_data_hold(place->data, &(lam_file){place->text, yaml}, error);
}

const char *camp_try_load(camp *place, const char *name, const char *yaml) {
    lam_error error = {0};
    if (hold(place, name, yaml, &error) == LAM_OK) {
        lam_data_add_archetype(place->data, &(lam_data_use){place->text, name}, &error);
    }
    snprintf(place->text, sizeof place->text, "%s", error.message);
    return place->text;
}

void camp_load(camp *place, const char *name, const char *yaml) {
    const bool is_loaded = *camp_try_load(place, name, yaml) == '\0';
    CHECK_TEXT(lam_data_faults(place->data), "");
    REQUIRE(is_loaded);
}

void camp_edit(camp *place, const char *name, const char *yaml) {
    REQUIRE(hold(place, name, yaml, NULL) == LAM_OK);
    CHECK_INT(lam_data_reload(place->data, NULL), LAM_OK);
    CHECK_TEXT(lam_data_faults(place->data), "");
}

void camp_refuses(const char *yaml, const char *part) {
    camp place;
    camp_open(&place);
    CHECK(*camp_try_load(&place, "agent", yaml) != '\0');
    CHECK_CONTAINS(lam_data_faults(place.data), part);
    place.complaints[0] = '\0';
    camp_close(&place);
}

lam_agent camp_spawn(camp *place, const char *name, lam_vec2 position, lam_agent group) {
    const lam_agent agent = lam_agent_spawn(place->world, lam_archetype_find(place->world, name),
                                            &(lam_body){position, .radius = 0.5f});
    lam_agent_join(place->world, agent, group);
    return agent;
}

lam_agent camp_spawn_group(camp *place, const char *name) {
    return lam_agent_spawn(place->world, lam_archetype_find(place->world, name), NULL);
}

lam_agent camp_spawn_prey(camp *place, lam_vec2 position, lam_vec2 velocity) {
    return lam_agent_spawn(place->world, lam_archetype_find(place->world, "prey"),
                           &(lam_body){position, velocity, .radius = 0.5f});
}

lam_agent camp_open_with(camp *place, const char *yaml) {
    camp_open(place);
    camp_load(place, "agent", yaml);
    return camp_spawn(place, "agent", lam_vec2_make(0, 0), (lam_agent){0});
}

void camp_run(camp *place, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        lam_world_step(place->world);
    }
}

void camp_place(camp *place, lam_agent agent, lam_vec2 position) {
    lam_body body = *lam_agent_body(place->world, agent);
    body.position = position;
    lam_agent_set_body(place->world, agent, &body);
}

void camp_set(camp *place, lam_agent agent, const char *trait, float value) {
    lam_fact_set_float(place->world, agent, lam_fact_find(place->world, trait), value);
}

static const void *find_fact(const camp *place, lam_agent agent, const char *fact, lam_type type) {
    return lam_fact_get(place->world, agent, lam_fact_find(place->world, fact),
                        lam_type_table(type));
}

float camp_number(const camp *place, lam_agent agent, const char *fact) {
    const uint32_t *whole = find_fact(place, agent, fact, LAM_UINT32);
    if (whole) {
        return (float)*whole;
    }
    const float *number = find_fact(place, agent, fact, LAM_FLOAT);
    REQUIRE(number);
    return *number;
}

const char *camp_name(const camp *place, lam_agent agent, const char *fact) {
    const lam_name *name = find_fact(place, agent, fact, LAM_NAME);
    REQUIRE(name);
    return lam_world_name_text(place->world, *name);
}

const char *camp_doing(const camp *place, lam_agent agent) {
    return lam_behavior_winner(place->world, agent, LAM_CHANNEL_MOVE);
}

lam_goal camp_goal(const camp *place, lam_agent agent) {
    lam_goal goal;
    lam_signal_read(place->world, agent, LAM_SIGNAL_MOVE, LAM_PAYLOAD(goal));
    return goal;
}

lam_vec2 camp_position(const camp *place, lam_agent agent) {
    return lam_agent_body(place->world, agent)->position;
}

const char *camp_why(camp *place, lam_agent agent) {
    lam_goal goal;
    lam_cause cause =
        lam_signal_read(place->world, agent, LAM_SIGNAL_MOVE, LAM_PAYLOAD(goal)).cause;
    place->text[0] = '\0';
    for (lam_cause_info link; lam_cause_inspect(place->world, cause, &link);) {
        append(place->text, "%s%s %s", *place->text ? " < " : "", link.reason.verb,
               link.reason.name);
        cause = link.reason.parent;
    }
    return place->text;
}

static void note_label(void *user, lam_vec2 position, const char *text, lam_color color) {
    (void)position;
    (void)color;
    append(user, "%s;", text);
}

const char *camp_labels(camp *place, lam_agent agent, const char *layer) {
    place->text[0] = '\0';
    lam_agent_draw(place->world, agent, layer,
                   &(lam_draw){.text = note_label, .user = place->text});
    return place->text;
}
