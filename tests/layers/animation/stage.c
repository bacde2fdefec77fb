#include "stage.h"

static void log_cue(void *user, lam_world *world, const lam_message *message) {
    animation_stage *stage = user;
    stage->cue = *(const lam_cue *)message->payload;
    stage->end = lam_name_equal(stage->cue.name, lam_name_of("end")) ? stage->cue : stage->end;
    stage->cue_cause = message->cause;
    if (stage->cue_count + 1 < STAGE_LOG_LENGTH) {
        stage->log[stage->cue_count++] = lam_world_name_text(world, stage->cue.name)[0];
    }
}

bool stage_create_world(animation_stage *stage) {
    stage->world_def.layers.items[0] = lam_animation_layer();
    stage->world_def.tick_rate = 64;
    stage->world = lam_world_create(&stage->world_def, NULL);
    if (stage->world == NULL) {
        return false;
    }
    stage->health = lam_fact_declare(stage->world, "health", LAM_FLOAT);
    return stage->health.id != 0 &&
           lam_bus_listen(stage->world, &(lam_listener_def){LAM_TOPIC_CUE, log_cue, stage}).id != 0;
}

static lam_archetype_def actor_with(const lam_animation_def *def) {
    static const lam_source_def game = {"game", "animate aim steer throttle buttons"};
    return (lam_archetype_def){"actor", .layers = {lam_animation_use(def)}, .sources = &game,
                               .source_count = 1};
}

bool stage_reload(animation_stage *stage, const lam_animation_def *def) {
    const lam_archetype_def actor = actor_with(def);
    return lam_archetype_reload(stage->world, &actor, 1) == LAM_OK;
}

bool stage_spawn(animation_stage *stage, const lam_animation_def *def) {
    const lam_archetype_def actor = actor_with(def);
    const lam_archetype archetype = lam_archetype_create(stage->world, &actor);
    if (archetype.id == 0) {
        return false;
    }
    stage->agent = lam_agent_spawn(stage->world, archetype, &(lam_body){.radius = 1});
    return !lam_agent_is_null(stage->agent);
}

void stage_open(animation_stage *stage, const lam_animation_def *def) {
    REQUIRE(stage_create_world(stage));
    REQUIRE(stage_spawn(stage, def));
}

void stage_open_table(animation_stage *stage, const lam_clip_def *clips, uint32_t clip_count,
                      const lam_animation_row_def *rows, uint32_t row_count) {
    const lam_animation_channel_def channel = {"body", rows, row_count};
    stage_open(stage, &(lam_animation_def){clips, clip_count, &channel, 1});
}

void stage_close(animation_stage *stage) {
    lam_world_destroy(stage->world);
}

void stage_write(animation_stage *stage, lam_signal signal, const void *value, size_t size) {
    CHECK_INT(
        lam_signal_write(stage->world, stage->agent, signal, "game", &(lam_write){value, size}),
        LAM_OK);
}

void stage_gesture(animation_stage *stage, const char *name, uint32_t take, float rate) {
    const lam_gesture gesture = {lam_name_of(name), take, rate};
    stage_write(stage, LAM_SIGNAL_ANIMATE, LAM_PAYLOAD(gesture));
}

void stage_speed(animation_stage *stage, float speed) {
    const lam_body body = {.velocity = {0, speed}, .radius = 1};
    CHECK_INT(lam_agent_set_body(stage->world, stage->agent, &body), LAM_OK);
}

void stage_health(animation_stage *stage, float health) {
    CHECK_INT(lam_fact_set_float(stage->world, stage->agent, stage->health, health), LAM_OK);
}

lam_pose stage_run(animation_stage *stage, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        REQUIRE(lam_world_step(stage->world) == LAM_OK);
    }
    return lam_animation_pose(stage->world, stage->agent, NULL);
}

const char *stage_clip_after(animation_stage *stage, uint32_t ticks) {
    return lam_world_name_text(stage->world, stage_run(stage, ticks).clip);
}
