#include "stage.h"

bool wall_cast(void *user, lam_vec2 from, lam_vec2 to, lam_hit *hit) {
    const wall *barrier = user;
    if (barrier->rays != NULL) {
        ++*barrier->rays;
    }
    if ((from.x < barrier->x) == (to.x < barrier->x)) {
        return false;
    }
    hit->share = (barrier->x - from.x) / (to.x - from.x);
    hit->normal = lam_vec2_make(from.x < to.x ? -1.0f : 1.0f, 0);
    return fabsf(lam_lerp(from.y, to.y, hit->share)) <= barrier->half_length;
}

stage stage_open(lam_world_def def) {
    def.layers.items[0] = lam_perception_layer();
    stage scene = {.world = lam_world_create(&def, NULL)};
    REQUIRE(scene.world != NULL);
    scene.thing =
        lam_archetype_create(scene.world, &(lam_archetype_def){.name = "thing", .tags = "thing"});
    return scene;
}

stage stage_with(lam_percept_def percept) {
    stage scene = stage_open((lam_world_def){0});
    scene.watcher = stage_spawn(&scene, stage_kind_with(&scene, "watcher", percept), 0, 0);
    return scene;
}

void stage_close(stage *scene) {
    lam_world_destroy(scene->world);
}

lam_archetype stage_kind(const stage *scene, const char *name, const lam_perception_def *def) {
    const lam_archetype kind = lam_archetype_create(
        scene->world, &(lam_archetype_def){.name = name, .layers = {lam_perception_use(def)}});
    CHECK_TEXT(kind.id == 0 ? lam_world_error(scene->world)->message : "", "");
    REQUIRE(kind.id != 0);
    return kind;
}

lam_archetype stage_kind_with(const stage *scene, const char *name, lam_percept_def percept) {
    percept.name = "it";
    return stage_kind(scene, name, &(lam_perception_def){&percept, 1});
}

lam_agent stage_spawn(const stage *scene, lam_archetype kind, float x, float y) {
    return lam_agent_spawn(scene->world, kind,
                           &(lam_body){.position = {x, y}, .radius = 0.5f, .team = 1});
}

lam_agent stage_put(const stage *scene, float x, float y) {
    return lam_agent_spawn(scene->world, scene->thing, &(lam_body){.position = {x, y}});
}

void stage_move(const stage *scene, lam_agent agent, float x, float y) {
    lam_body body = *lam_agent_body(scene->world, agent);
    body.position = lam_vec2_make(x, y);
    REQUIRE(lam_agent_set_body(scene->world, agent, &body) == LAM_OK);
}

void stage_raise_wall(stage *scene, float x, float half_length) {
    scene->wall = (wall){x, half_length, &scene->rays};
    REQUIRE(lam_world_set_walls(scene->world,
                                &(lam_walls){.cast = wall_cast, .user = &scene->wall}) == LAM_OK);
}

void stage_run(const stage *scene, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        if (lam_world_step(scene->world) != LAM_OK) {
            CHECK_TEXT(lam_world_error(scene->world)->message, "");
        }
    }
}

void stage_set(const stage *scene, lam_agent agent, const char *fact, float value) {
    REQUIRE(lam_fact_set_float(scene->world, agent, lam_fact_find(scene->world, fact), value) ==
            LAM_OK);
}

lam_percept stage_percept_of(const stage *scene, lam_agent agent) {
    const lam_percept *percept =
        lam_fact_get(scene->world, agent, lam_fact_find(scene->world, "it"), lam_percept_table());
    REQUIRE(percept != NULL);
    return *percept;
}

lam_percept stage_percept(const stage *scene) {
    return stage_percept_of(scene, scene->watcher);
}

const lam_track *stage_tracks(const stage *scene, lam_agent agent) {
    const lam_track *tracks =
        lam_fact_get(scene->world, agent, lam_fact_find(scene->world, "it.all"), lam_track_table());
    REQUIRE(tracks != NULL);
    return tracks;
}

bool stage_lists(const stage *scene, lam_agent subject) {
    const lam_track *tracks = stage_tracks(scene, scene->watcher);
    for (uint32_t i = 0; i < stage_percept(scene).count; i++) {
        if (lam_agent_equal(tracks[i].agent, subject)) {
            return true;
        }
    }
    return false;
}

uint32_t stage_run_until_known(const stage *scene, bool known) {
    const uint32_t patience = 10000;
    uint32_t ticks = 0;
    while (stage_percept(scene).known != known && ticks < patience) {
        stage_run(scene, 1);
        ticks++;
    }
    return ticks;
}

void stage_record(const stage *scene, lam_topic topic) {
    REQUIRE(lam_bus_listen(scene->world, &(lam_listener_def){.topic = topic}).id != 0);
}

uint32_t stage_count(const stage *scene, lam_topic topic) {
    uint32_t count = 0;
    for (lam_message message; lam_bus_next(scene->world, topic, &message);) {
        count++;
    }
    return count;
}
