/* A busy scene gives the same answers with threads, after a restore, and at another scale. */
#include <lamina/base/random.h>
#include <lamina/core/cause.h>

#include "field.h"

enum {
    WALKERS = 600
};

static lam_world *create_scene(uint32_t threads, float scale, float reach) {
    lam_world_def def = field_def(scale);
    def.threads = threads;
    lam_world *world = lam_world_create(&def, NULL);
    REQUIRE(world != NULL);
    const lam_body_feed walkers = {"walker", {.reach = 2 * scale}};
    const lam_event_feed noises = {"sound", {9, .reach = 4 * scale}};
    const lam_influence_def danger = {LAM_INFLUENCE_DANGER, .cell_size = scale, .half_life = 1,
                                      .spread = scale, .trail = 1};
    add_map(world, (lam_map_def){"danger", danger, 0.05f, 0, &walkers, 1, &noises, 1});
    add_map(world, (lam_map_def){"paths", {LAM_INFLUENCE_DANGER, .cell_size = scale}});
    const lam_presence presence = {"paths", {.reach = reach * scale}};
    const lam_question questions[] = {
        {"crowding", "paths", .ahead = 0.2f, .ignores_self = true},
        {"refuge", "danger", LAM_ASK_LEAST, .range = 3 * scale, .distance_cost = 1, .loyalty = 1},
    };
    const lam_archetype walker =
        add_kind(world, "walker", &(lam_location_def){&presence, 1, questions, 2, 0.03f});
    lam_random random = lam_random_make(1, 0);
    for (int i = 0; i < WALKERS; i++) {
        lam_body body = {.radius = 0.4f * scale};
        body.velocity = lam_vec2_from_angle(lam_random_range(&random, 0, LAM_TAU));
        body.velocity = lam_vec2_scale(body.velocity, 4 * scale);
        body.position = lam_vec2_scale(body.velocity, lam_random_range(&random, 0, 9));
        lam_agent_spawn(world, walker, &body);
    }
    return world;
}

static void play(lam_world *world, int ticks) {
    for (int i = 0; i < ticks; i++) {
        for (lam_agent agent = {0}; lam_world_next_agent(world, &agent);) {
            lam_body body = *lam_agent_body(world, agent);
            body.position = lam_vec2_advance(body.position, body.velocity, 0.05f);
            lam_agent_set_body(world, agent, &body);
            if (agent.index == lam_world_tick(world) * 7) {
                make_sound(world, body.position, 1, (lam_cause){0});
                lam_agent_remove(world, agent);
            }
        }
        run(world, 1);
    }
}

static void threads_and_tracing_change_no_bit(void) {
    lam_world *alone = create_scene(1, 1, 2);
    lam_world *shared = create_scene(3, 1, 2);
    lam_world_set_tracing(shared, true);
    play(alone, 20);
    play(shared, 20);
    CHECK(lam_world_hash(alone) == lam_world_hash(shared));
    lam_world_destroy(alone);
    lam_world_destroy(shared);
}

static void a_restored_world_goes_on_bit_for_bit(void) {
    lam_world *first = create_scene(1, 1, 2);
    lam_world *second = create_scene(1, 1, 2);
    lam_writer saved = {0};
    play(first, 11);
    CHECK_INT(lam_world_save(first, &saved), LAM_OK);
    CHECK_INT(lam_world_restore(second, saved.bytes, saved.size), LAM_OK);
    play(first, 10);
    play(second, 10);
    CHECK(lam_world_hash(first) == lam_world_hash(second));
    lam_writer_release(&saved);
    lam_world_destroy(first);
    lam_world_destroy(second);
}

static void saved_marks_come_off_exactly_after_their_definition_is_edited(void) {
    lam_world *first = create_scene(1, 1, 2);
    lam_world *edited = create_scene(1, 1, 3);
    lam_writer saved = {0};
    play(first, 5);
    CHECK_INT(lam_world_save(first, &saved), LAM_OK);
    CHECK_INT(lam_world_restore(edited, saved.bytes, saved.size), LAM_OK);
    play(edited, 1);
    CHECK(marked_cells(lam_location_map(edited, "paths")) > 0);
    lam_world_switch_layer(edited, "location", false);
    CHECK_INT(marked_cells(lam_location_map(edited, "paths")), 0);
    lam_writer_release(&saved);
    lam_world_destroy(first);
    lam_world_destroy(edited);
}

static void a_scene_scaled_by_32_gives_the_same_answers(void) {
    lam_world *small = create_scene(1, 1, 2);
    lam_world *large = create_scene(1, 32, 2);
    play(small, 12);
    play(large, 12);
    int differences = 0;
    int crowded = 0;
    for (lam_agent agent = {0}; lam_world_next_agent(small, &agent);) {
        differences += float_fact(small, agent, "crowding") != float_fact(large, agent, "crowding");
        differences += spot_fact(small, agent, "refuge").distance * 32 !=
                       spot_fact(large, agent, "refuge").distance;
        crowded += float_fact(small, agent, "crowding") > 0;
    }
    CHECK_INT(differences, 0);
    CHECK(crowded > WALKERS / 2);
    lam_world_destroy(small);
    lam_world_destroy(large);
}

static void a_warm_tick_allocates_nothing(void) {
    lam_world *world = create_scene(1, 1, 2);
    play(world, 10);
    const uint64_t warm = lam_world_statistics(world).allocations;
    play(world, 10);
    CHECK_INT(lam_world_statistics(world).allocations, warm);
    lam_world_destroy(world);
}

int main(void) {
    const test_case cases[] = {
        TEST(threads_and_tracing_change_no_bit),
        TEST(a_restored_world_goes_on_bit_for_bit),
        TEST(saved_marks_come_off_exactly_after_their_definition_is_edited),
        TEST(a_scene_scaled_by_32_gives_the_same_answers),
        TEST(a_warm_tick_allocates_nothing),
    };
    return test_run(cases, LAM_COUNT(cases));
}
