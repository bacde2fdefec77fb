#include "scene.h"

#include <stdio.h>
#include <string.h>

static const char *const result_words[] = {"running",   "succeeded", "failed",
                                           "timed-out", "preempted", "abandoned"};

static void append(scene *stage, const char *mark, lam_name name, const char *result) {
    const size_t used = strlen(stage->log);
    snprintf(stage->log + used, sizeof stage->log - used, "%s%s%s%s ", mark,
             lam_world_name_text(stage->world, name), *result ? ":" : "", result);
}

static void declare_probe(lam_builder *builder, const lam_action_setup *setup) {
    (void)builder;
    *(probe_def *)setup->plan =
        setup->settings ? *(const probe_def *)setup->settings : (probe_def){0};
}

static void start_probe(lam_self *self, const lam_activity *activity) {
    (void)self;
    append(activity->user, activity->resumed ? ">" : "+", activity->entry, "");
}

/* Its goal's distance counts its updates. */
static lam_result update_probe(lam_self *self, const lam_activity *activity) {
    const probe_def *plan = activity->plan;
    const uint32_t updates = ++*(uint32_t *)activity->state;
    lam_activity_move(self, activity, &(lam_goal){LAM_GOAL_SEEK, .distance = (float)updates});
    return updates == plan->updates ? plan->result : LAM_RESULT_RUNNING;
}

static void stop_probe(lam_self *self, const lam_activity *activity, lam_result result) {
    (void)self;
    append(activity->user, "-", activity->entry, result_words[result]);
}

bool scene_open(scene *stage, const lam_world_def *def) {
    lam_world_def world_def = def ? *def : (lam_world_def){0};
    world_def.layers.items[0] = lam_behavior_layer();
    lam_world *world = lam_world_create(&world_def, NULL);
    *stage = (scene){world, .body = {.radius = 1}};
    const lam_action_def probe = {"probe",
                                  LAM_CHANNEL_MOVE,
                                  .plan_size = sizeof(probe_def),
                                  .state = lam_type_table(LAM_UINT32),
                                  .declare = declare_probe,
                                  .start = start_probe,
                                  .update = update_probe,
                                  .stop = stop_probe,
                                  .serial = true,
                                  .user = stage};
    return world && lam_action_register(world, &probe) == LAM_OK &&
           lam_fact_declare(world, "a", LAM_BOOL).id && lam_fact_declare(world, "b", LAM_BOOL).id &&
           lam_fact_declare(world, "c", LAM_BOOL).id &&
           lam_fact_declare(world, "home", LAM_VEC2).id &&
           lam_fact_declare_structs(world, "enemy", lam_percept_table(), 1).id &&
           lam_bus_listen(world, &(lam_listener_def){LAM_TOPIC_FINISHED}).id;
}

bool scene_cast(scene *stage, const lam_behavior_def *def) {
    const lam_source_def human = {"human", "request buttons", 50};
    stage->archetype = lam_archetype_create(
        stage->world, &(lam_archetype_def){"actor", .layers = {lam_behavior_use(def)},
                                           .sources = &human, 1, .game_reads = "move aim animate"});
    if (stage->archetype.id != 0) {
        stage->agent = lam_agent_spawn(stage->world, stage->archetype, &stage->body);
    }
    return !lam_agent_is_null(stage->agent);
}

void scene_set(scene *stage, const char *fact, bool value) {
    lam_world *world = stage->world;
    REQUIRE(lam_fact_set_bool(world, stage->agent, lam_fact_find(world, fact), value) == LAM_OK);
}

void scene_show(scene *stage, lam_percept enemy) {
    REQUIRE(lam_fact_set(stage->world, stage->agent, lam_fact_find(stage->world, "enemy"),
                         lam_percept_table(), &enemy, 1) == LAM_OK);
}

void scene_place(scene *stage, lam_vec2 position, float heading) {
    stage->body.position = position;
    stage->body.heading = heading;
    REQUIRE(lam_agent_set_body(stage->world, stage->agent, &stage->body) == LAM_OK);
}

const char *scene_run(scene *stage, uint32_t ticks) {
    stage->log[0] = '\0';
    for (uint32_t i = 0; i < ticks; i++) {
        if (lam_world_step(stage->world) != LAM_OK) {
            CHECK_TEXT(lam_world_error(stage->world)->message, "");
        }
    }
    return stage->log;
}

const char *scene_mover(const scene *stage, lam_goal *goal) {
    lam_goal unused;
    const lam_winner winner = lam_signal_read(stage->world, stage->agent, LAM_SIGNAL_MOVE,
                                              goal ? goal : &unused, sizeof unused);
    return winner.source ? winner.source : "";
}

lam_entry_info scene_entry(const scene *stage, const char *name) {
    lam_entry_info info = {.name = ""};
    for (uint32_t i = 0; strcmp(info.name, name) != 0; i++) {
        REQUIRE(lam_behavior_inspect(stage->world, stage->agent, i, &info));
    }
    return info;
}

const char *scene_results(scene *stage) {
    stage->log[0] = '\0';
    for (lam_message message; lam_bus_next(stage->world, LAM_TOPIC_FINISHED, &message);) {
        const lam_finish *finish = message.payload;
        append(stage, "", finish->behavior, result_words[finish->result]);
    }
    return stage->log;
}
