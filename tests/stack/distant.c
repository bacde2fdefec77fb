/* The built-in layers at a distance, and as they come into view. */
#include "town.h"

#include <support/harness.h>

#include <lamina/addons/data.h>

#include <string.h>

enum {
    AGENTS = 400,
    TICK_RATE = 60,
};

static const float top_speed = 3;

static void open_town(town *place, uint32_t agents, lam_world_def def) {
    lam_error error = {0};
    town_open(place, &(town_def){agents, .world = def, .has_levels = true}, &error);
    CHECK_TEXT(error.message, "");
    REQUIRE(place->world);
}

static void run(const town *place, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        lam_world_step(place->world);
    }
}

static void hold_camera(town *place, lam_viewpoint camera) {
    place->camera_is_held = true;
    place->camera = camera;
    lam_world_set_viewpoints(place->world, &camera, 1);
}

static void none_overlap_as_the_camera_races_by(void) {
    town place;
    open_town(&place, AGENTS, (lam_world_def){0});
    lam_viewpoint camera = {{-170, 50}, .size = {30, 100}};
    hold_camera(&place, camera);
    run(&place, 5 * TICK_RATE);
    town everywhere = place;
    everywhere.has_levels = false;
    CHECK(town_look(&everywhere).overlaps > 10);
    camera.velocity.x = 30 * top_speed;
    uint32_t shown = 0;
    while (camera.position.x < (float)place.side) {
        camera.position = lam_vec2_advance(camera.position, camera.velocity, 1.0f / TICK_RATE);
        hold_camera(&place, camera);
        run(&place, 1);
        const town_survey seen = town_look(&place);
        shown += seen.shown;
        CHECK_INT(seen.unready, 0);
        CHECK_INT(seen.overlaps, 0);
    }
    CHECK(shown > 10 * AGENTS);
    town_close(&place);
}

static void after_a_cut_they_part_without_a_jump(void) {
    town place;
    open_town(&place, AGENTS, (lam_world_def){0});
    hold_camera(&place, (lam_viewpoint){{-70, 50}});
    run(&place, 5 * TICK_RATE);
    hold_camera(&place, (lam_viewpoint){{50, 50}, .size = {200, 200}});
    CHECK(town_look(&place).overlaps > 10);
    const lam_roster roster = lam_world_roster(place.world);
    static lam_body before[AGENTS];
    for (uint32_t tick = 0; tick < 3 * TICK_RATE / 2; tick++) {
        memcpy(before, roster.bodies, sizeof before);
        run(&place, 1);
        float furthest = 0;
        for (uint32_t i = 0; i < AGENTS; i++) {
            const lam_vec2 step = lam_vec2_subtract(roster.bodies[i].position, before[i].position);
            furthest = lam_max(furthest, lam_vec2_length(step));
        }
        CHECK_BETWEEN(furthest, 0, 1.01f * top_speed / TICK_RATE);
        CHECK_INT(town_look(&place).unready, 0);
    }
    CHECK_INT(town_look(&place).overlaps, 0);
    town_close(&place);
}

/* The town's game stops a body at a wall, and clears that part of its velocity. */
static void far_agents_arrive_and_never_run_into_a_wall(void) {
    town place;
    open_town(&place, AGENTS, (lam_world_def){0});
    hold_camera(&place, (lam_viewpoint){{-70, 50}});
    const lam_roster roster = lam_world_roster(place.world);
    uint32_t stopped = 0;
    for (uint32_t tick = 0; tick < 10 * TICK_RATE; tick++) {
        run(&place, 1);
        for (uint32_t i = 0; i < AGENTS; i++) {
            const lam_vec2 driven = lam_agent_drive(place.world, roster.agents[i]).velocity;
            const lam_body *body = &roster.bodies[i];
            const lam_vec2 next = lam_vec2_advance(body->position, driven, 1.0f / TICK_RATE);
            const bool is_at_building = (int32_t)next.x % TOWN_BLOCK >= TOWN_STREET &&
                                        (int32_t)next.y % TOWN_BLOCK >= TOWN_STREET;
            stopped +=
                is_at_building && (driven.x != body->velocity.x || driven.y != body->velocity.y);
        }
    }
    CHECK_INT(stopped, 0);
    town plain;
    REQUIRE(town_open(&plain, &(town_def){AGENTS}, &(lam_error){0}) == LAM_OK);
    run(&plain, 10 * TICK_RATE);
    CHECK_BETWEEN((double)place.arrived / (double)plain.arrived, 0.7, 1.5);
    CHECK_BETWEEN((double)place.noticed / (double)plain.noticed, 0.7, 1.5);
    CHECK_BETWEEN((double)place.calls / (double)plain.calls, 0.7, 1.5);
    town_close(&plain);
    CHECK_INT(lam_world_error(place.world)->status, LAM_OK);
    town_close(&place);
}

static lam_status load_text(void *user, const char *path, lam_writer *bytes, lam_error *error) {
    (void)path;
    (void)error;
    lam_write_text(bytes, "%s", *(const char **)user);
    return LAM_OK;
}

static lam_world *open_world(const char *text, lam_error *error) {
    lam_world *world = lam_world_create(&(lam_world_def){.layers = lam_layers_standard()}, error);
    lam_data *data = lam_data_create(&(lam_data_def){world, {load_text, (void *)&text}}, error);
    lam_data_add_archetype(data, &(lam_data_use){"actor.yaml"}, error);
    lam_data_destroy(data);
    return world;
}

static lam_agent spawn_actor(lam_world *world, lam_body body) {
    return lam_agent_spawn(world, lam_archetype_find(world, "actor"), &body);
}

/* With every tenth update at a tenth of the rate, some would never get a turn. */
static void a_slow_percept_keeps_its_turn_at_any_rate(void) {
    lam_error error = {0};
    lam_world *world = open_world("name: actor\n"
                                  "tags: actor\n"
                                  "perception: {other: {tags: actor, range: 3, interval: 0.5}}\n"
                                  "detail: {near: {within: 1}, far: {layers: {perception: 0.25}}}",
                                  &error);
    CHECK_TEXT(error.message, "");
    lam_world_set_viewpoints(world, NULL, 0);
    for (uint32_t i = 0; i < 60; i++) {
        spawn_actor(world, (lam_body){{(float)i, 0}});
    }
    for (uint32_t tick = 1; tick <= 2 * TICK_RATE; tick++) {
        lam_world_step(world);
        for (lam_agent agent = {0}; tick > TICK_RATE && lam_world_next_agent(world, &agent);) {
            const lam_percept *other =
                lam_fact_get(world, agent, lam_fact_find(world, "other"), lam_percept_table());
            CHECK(other && other->visible);
        }
    }
    lam_world_destroy(world);
}

static void a_pose_comes_into_view_where_it_would_have_been(void) {
    lam_error error = {0};
    lam_world *world =
        open_world("name: actor\n"
                   "animation: {clips: {idle: 7}, channels: {legs: [idle]}}\n"
                   "detail:\n"
                   "  near: {within: 5}\n"
                   "  far: {within: 20, layers: {animation: {interval: 0.9, stand_in: true}}}\n"
                   "  away: {dormant: true}",
                   &error);
    CHECK_TEXT(error.message, "");
    const lam_agent watched = spawn_actor(world, (lam_body){{0, 0}});
    const lam_agent other = spawn_actor(world, (lam_body){{100, 0}});
    const float distances[] = {0, 10, 0, 50, 0, 10, 50, 10, 0};
    for (uint32_t i = 0; i < LAM_COUNT(distances); i++) {
        const lam_viewpoint both[] = {{{0, 0}}, {{100 + distances[i], 0}}};
        lam_world_set_viewpoints(world, both, LAM_COUNT(both));
        for (uint32_t tick = 0; tick < 97; tick++) {
            lam_world_step(world);
            CHECK(distances[i] > 0 || lam_animation_pose(world, other, "legs").frame ==
                                          lam_animation_pose(world, watched, "legs").frame);
        }
    }
    lam_world_destroy(world);
}

static void move_the_awake(lam_world *world) {
    const lam_roster roster = lam_world_roster(world);
    const lam_selection awake = lam_world_awake(world);
    for (uint32_t i = 0; lam_selection_seek(&awake, &i); i++) {
        lam_body body = roster.bodies[i];
        body.velocity = lam_agent_drive(world, roster.agents[i]).velocity;
        body.position = lam_vec2_advance(body.position, body.velocity, 1.0f / TICK_RATE);
        lam_agent_set_body(world, roster.agents[i], &body);
    }
}

/* Its body keeps the velocity that it had, which over the whole sleep would take it to its goal. */
static void one_that_wakes_on_its_way_is_neither_there_nor_stuck(void) {
    static const struct {
        const char *action;
        float radius;
    } cases[] = {{"go", 0.3f}, {"go", 0}, {"seek", 0.3f}, {"pursue", 0.3f}};
    const lam_topic news[] = {LAM_TOPIC_ARRIVED, LAM_TOPIC_STUCK, LAM_TOPIC_FINISHED};
    for (uint32_t i = 0; i < LAM_COUNT(cases) * 8; i++) {
        lam_writer text = {0};
        lam_write_text(&text,
                       "name: actor\n"
                       "behavior: [{name: errand, do: %s, point: [40, 0]}]\n"
                       "motion: {top_speed: 3}\n"
                       "detail: {near: {within: 99}, away: {dormant: true}}",
                       cases[i / 8].action);
        lam_error error = {0};
        lam_world *world = open_world((const char *)text.bytes, &error);
        lam_writer_release(&text);
        CHECK_TEXT(error.message, "");
        for (uint32_t j = 0; j < LAM_COUNT(news); j++) {
            lam_bus_listen(world, &(lam_listener_def){news[j]});
        }
        const lam_agent agent = spawn_actor(world, (lam_body){.radius = cases[i / 8].radius});
        const uint32_t sleeps_at = 30 + 8 * (i % 8), wakes_at = 40 * TICK_RATE;
        for (uint32_t tick = 0; tick < wakes_at + TICK_RATE; tick++) {
            const bool is_watched = tick < sleeps_at || tick >= wakes_at;
            lam_world_set_viewpoints(world, &(lam_viewpoint){0}, is_watched);
            lam_world_step(world);
            move_the_awake(world);
        }
        for (uint32_t j = 0; j < LAM_COUNT(news); j++) {
            CHECK(!lam_bus_next(world, news[j], &(lam_message){0}));
        }
        CHECK_BETWEEN(lam_agent_body(world, agent)->position.x, 5, 10);
        lam_world_destroy(world);
    }
}

static void a_file_with_faults_in_its_levels_is_refused(void) {
    const char *const cases[][2] = {
        {"motion: {}\ndetail: {a: {within: 1}, b: {layers: {moton: 1}}}", "3:39"},
        {"detail: {a: {within: 1}, b: {layers: {motion: 1}}}", "has no layer 'motion'"},
        {"detail: {a: {witin: 1}, b: {}}", "'within'"},
        {"detail: {a: {when: helth > 1}, b: {}}", "helth"},
        {"detail: {linger: 1}", "no levels"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        lam_error error = {0};
        lam_writer text = {0};
        lam_write_text(&text, "name: actor\n%s", cases[i][0]);
        lam_world_destroy(open_world((const char *)text.bytes, &error));
        CHECK_CONTAINS(error.message, cases[i][1]);
        lam_writer_release(&text);
    }
}

static void run_backwards(void *user, lam_job *task, void *context, uint32_t count) {
    (void)user;
    while (count > 0) {
        task(context, --count);
    }
}

static void a_save_and_other_workers_change_nothing(void) {
    town first;
    town second;
    open_town(&first, AGENTS / 2, (lam_world_def){0});
    open_town(&second, AGENTS / 2, (lam_world_def){.jobs = {run_backwards, .threads = 3}});
    run(&first, 130);
    lam_writer saved = {0};
    lam_world_save(first.world, &saved);
    CHECK_INT(lam_world_restore(second.world, saved.bytes, saved.size), LAM_OK);
    lam_writer_release(&saved);
    second.random = first.random;
    run(&first, 200);
    run(&second, 200);
    CHECK(lam_world_hash(first.world) == lam_world_hash(second.world));
    town_close(&first);
    town_close(&second);
}

int main(void) {
    const test_case cases[] = {
        TEST(none_overlap_as_the_camera_races_by),
        TEST(after_a_cut_they_part_without_a_jump),
        TEST(far_agents_arrive_and_never_run_into_a_wall),
        TEST(a_slow_percept_keeps_its_turn_at_any_rate),
        TEST(a_pose_comes_into_view_where_it_would_have_been),
        TEST(one_that_wakes_on_its_way_is_neither_there_nor_stuck),
        TEST(a_file_with_faults_in_its_levels_is_refused),
        TEST(a_save_and_other_workers_change_nothing),
    };
    return test_run(cases, LAM_COUNT(cases));
}
