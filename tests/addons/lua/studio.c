#include "studio.h"

#include <lamina/base/number.h>

#include <string.h>

static void keep_line(void *user, lam_agent agent, lam_place place, const char *text) {
    (void)agent;
    studio *set = user;
    set->printed_at = place;
    lam_write_text(&set->printed, "%s;", text);
}

static void keep_report(void *user, const lam_error *report) {
    studio *set = user;
    set->reports++;
    lam_write_text(&set->reported, "%s\n", report->message);
}

void studio_open(studio *set) {
    set->def.layers = lam_layers_standard();
    set->def.tick_rate = 10;
    set->def.on_report = keep_report;
    set->lua.print = keep_line;
    set->def.user = set->lua.user = set;
    set->world = lam_world_create(&set->def, NULL);
    REQUIRE(set->world && lam_lua_attach(set->world, &set->lua) == LAM_OK);
    lam_fact_declare(set->world, "health", LAM_FLOAT);
    lam_topic_declare(set->world, &(lam_topic_def){"alarm"});
    lam_topic_declare(set->world, &(lam_topic_def){"hurt", lam_type_table(LAM_FLOAT)});
    lam_archetype_create(set->world, &(lam_archetype_def){"rock", "rock"});
    set->data = lam_data_create(&(lam_data_def){set->world}, NULL);
    REQUIRE(set->data != NULL);
}

void studio_close(studio *set) {
    lam_data_destroy(set->data);
    lam_world_destroy(set->world);
    lam_writer_release(&set->printed);
    lam_writer_release(&set->reported);
    *set = (studio){{0}};
}

void studio_write(studio *set, const char *path, const char *text) {
    REQUIRE(lam_data_hold(set->data, &(lam_file){path, text}, NULL) == LAM_OK);
}

const char *studio_load(studio *set, const char *yaml) {
    studio_write(set, "mind.yaml", yaml);
    set->archetype = lam_data_add_archetype(set->data, &(lam_data_use){"mind.yaml", "mind"}, NULL);
    return lam_data_faults(set->data);
}

lam_agent studio_spawn(studio *set, lam_vec2 position) {
    set->agent = lam_agent_spawn(set->world, set->archetype, &(lam_body){position, .radius = 1});
    return set->agent;
}

void studio_begin(studio *set, const char *yaml, const char *script) {
    if (!set->world) {
        studio_open(set);
    }
    if (script) {
        studio_write(set, "mind.lua", script);
    }
    REQUIRE(CHECK_TEXT(studio_load(set, yaml), ""));
    studio_spawn(set, lam_vec2_make(0, 0));
}

lam_agent studio_rock(studio *set, lam_vec2 position, lam_vec2 velocity) {
    return lam_agent_spawn(set->world, lam_archetype_find(set->world, "rock"),
                           &(lam_body){position, velocity, .radius = 2});
}

const char *studio_step(studio *set, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        lam_world_step(set->world);
    }
    const bool is_silent = set->printed.size == 0;
    set->printed.size = 0;
    return is_silent ? "" : (const char *)set->printed.bytes;
}

const char *studio_reported(const studio *set) {
    return set->reported.size > 0 ? (const char *)set->reported.bytes : "";
}

float studio_fact(const studio *set, const char *name) {
    return lam_fact_get_float(set->world, set->agent, lam_fact_find(set->world, name));
}

void studio_set_health(studio *set, float health) {
    lam_fact_set_float(set->world, set->agent, lam_fact_find(set->world, "health"), health);
}

const char *studio_winner(const studio *set, lam_signal signal) {
    lam_source_info info;
    for (uint32_t i = 0; lam_signal_inspect(set->world, set->agent, signal, i, &info); i++) {
        if (info.standing == LAM_STANDING_WINNING) {
            return info.name;
        }
    }
    return "";
}

lam_goal studio_goal(const studio *set) {
    lam_goal goal;
    lam_signal_read(set->world, set->agent, LAM_SIGNAL_MOVE, LAM_PAYLOAD(goal));
    return goal;
}

const char *outcome_of(const char *script) {
    static char outcome[4096];
    studio set = {{0}};
    studio_open(&set);
    studio_write(&set, "mind.lua", script);
    const char *faults = studio_load(&set, "game_reads: move\n" ONE_SCRIPT);
    if (set.archetype.id == 0) {
        lam_format(outcome, sizeof outcome, "%s", faults);
    } else {
        studio_spawn(&set, lam_vec2_make(0, 0));
        const char *printed = studio_step(&set, 1);
        lam_format(outcome, sizeof outcome, "%s%s%s", faults, printed, studio_reported(&set));
    }
    studio_close(&set);
    return outcome;
}
