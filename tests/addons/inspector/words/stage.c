#include "stage.h"

#include <lamina/addons/data.h>
#include <lamina/core/snapshot.h>

#include <string.h>

stage stage_open(void) {
    lam_world *world = lam_world_create(&(lam_world_def){.layers = lam_layers_standard()}, NULL);
    REQUIRE(world && lam_world_set_tracing(world, true) == LAM_OK);
    lam_fact_declare(world, "health", LAM_FLOAT);
    lam_fact_declare(world, "fuel", LAM_FLOAT);
    lam_fact_declare(world, "alarm", LAM_FLOAT);
    lam_topic_declare(world, &(lam_topic_def){"bell"});
    return (stage){world, {world, .y_up = true, .length_unit = "m"}};
}

void stage_close(stage *scene) {
    lam_world_destroy(scene->world);
    lam_writer_release(&scene->text);
}

static lam_agent spawn(stage *scene, lam_archetype kind, const lam_body *body) {
    const lam_agent agent = lam_agent_spawn(scene->world, kind, body);
    REQUIRE(lam_agent_set_id(scene->world, agent, ++scene->last_id) == LAM_OK);
    return agent;
}

lam_agent stage_cast(stage *scene, const char *yaml, const lam_vec2 *position) {
    lam_error error = {0};
    const lam_archetype kind =
        lam_data_read_archetype(scene->world, &(lam_file){"cast.yaml", yaml, strlen(yaml)}, &error);
    CHECK_TEXT(error.message, "");
    return spawn(scene, kind, position ? &(lam_body){*position, .radius = 0.5f, .team = 1} : NULL);
}

lam_agent stage_place(stage *scene, const char *name, lam_body body) {
    lam_archetype kind = lam_archetype_find(scene->world, name);
    if (kind.id == 0) {
        kind = lam_archetype_create(scene->world, &(lam_archetype_def){name, .tags = name});
    }
    body.radius = 0.5f;
    return spawn(scene, kind, &body);
}

void stage_set(stage *scene, lam_agent agent, const char *fact, float value) {
    CHECK_INT(lam_fact_set_float(scene->world, agent, lam_fact_find(scene->world, fact), value),
              LAM_OK);
}

void stage_run(stage *scene, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        lam_world_step(scene->world);
    }
}

const char *stage_why(stage *scene, lam_agent agent) {
    const uint64_t hash = lam_world_hash(scene->world);
    scene->text.size = 0;
    lam_why_write(&scene->inspected, agent, &scene->text);
    CHECK(lam_world_hash(scene->world) == hash);
    return (const char *)scene->text.bytes;
}

const char *stage_why_not(stage *scene, lam_agent agent, const char *name) {
    const uint64_t hash = lam_world_hash(scene->world);
    lam_error error;
    scene->text.size = 0;
    if (lam_why_not_write(&scene->inspected, agent, name, &scene->text, &error) != LAM_OK) {
        lam_write_text(&scene->text, "error: %s", error.message);
    }
    CHECK(lam_world_hash(scene->world) == hash);
    return (const char *)scene->text.bytes;
}
