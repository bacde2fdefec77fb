/* What smart objects, triggers and trails cost: 10,000 bodies drift over a wrapping plane, with
 * each in turn. Times are the processor's, on one thread, and leave out the moving of the bodies.
 */
#include <lamina/lamina.h>

#include <stdio.h>
#include <time.h>

enum {
    BODIES = 10000,
    PLACES = 1000, /* objects, or triggers */
    SIDE = 500,
    WARM_TICKS = 60,
    TICKS = 300,
};

typedef enum scene {
    OBJECTS,
    TRIGGERS,
    TRAILS,
    SCENES
} scene;

static lam_body scatter(lam_random *random, float speed) {
    lam_body body = {.radius = 0.4f};
    body.position.x = lam_random_range(random, 0, SIDE);
    body.position.y = lam_random_range(random, 0, SIDE);
    body.velocity =
        lam_vec2_scale(lam_vec2_from_angle(lam_random_range(random, 0, LAM_TAU)), speed);
    return body;
}

static void furnish(lam_world *world, scene which) {
    const lam_want food = {"food", .range = 20, .reserves = true};
    const lam_location_def seeker = {.interval = 0.25f, .wants = &food, .want_count = 1};
    const lam_location_def stall = {
        .interval = 1, .offers = &(lam_offer_def){"food"}, .offer_count = 1};
    const lam_archetype drifter = lam_archetype_create(
        world, &(lam_archetype_def){
                   "drifter", "drifter",
                   .layers = {which == OBJECTS ? lam_location_use(&seeker) : (lam_layer_use){0}}});
    const lam_archetype object = lam_archetype_create(
        world, &(lam_archetype_def){"stall", .layers = {lam_location_use(&stall)}});
    lam_random random = lam_random_make(1, 0);
    for (uint32_t i = 0; i < BODIES; i++) {
        const lam_body body = scatter(&random, 3);
        lam_agent_spawn(world, drifter, &body);
    }
    for (uint32_t i = 0; i < PLACES; i++) {
        const lam_body body = scatter(&random, 0);
        if (which == OBJECTS) {
            lam_agent_spawn(world, object, &body);
        } else if (which == TRIGGERS) {
            lam_trigger_add(world, &(lam_trigger_def){"box", body.position, .size = {6, 4},
                                                      .tells = LAM_TELL_BODY});
        }
    }
    if (which == TRAILS) {
        lam_location_add_trail(
            world, &(lam_named_trail_def){"scent", {.capacity = SIDE * SIDE}, "drifter"});
    }
}

/* Milliseconds a tick; negative on failure. */
static double measure(scene which) {
    lam_world *world = lam_world_create(&(lam_world_def){.layers = {{lam_location_layer()}},
                                                         .plane.wrap = {SIDE, SIDE},
                                                         .on_report = lam_report_print},
                                        NULL);
    if (!world) {
        return -1;
    }
    furnish(world, which);
    clock_t spent = 0;
    for (uint32_t tick = 0; tick < WARM_TICKS + TICKS; tick++) {
        for (lam_agent agent = {0}; lam_world_next_agent(world, &agent);) {
            lam_body body = *lam_agent_body(world, agent);
            body.position = lam_plane_wrap(
                lam_world_plane(world),
                lam_vec2_advance(body.position, body.velocity, lam_world_tick_seconds(world)));
            lam_agent_set_body(world, agent, &body);
        }
        const clock_t start = clock();
        lam_world_step(world);
        spent += tick < WARM_TICKS ? 0 : clock() - start;
    }
    const bool has_failed = lam_world_error(world)->status != LAM_OK;
    lam_world_destroy(world);
    return has_failed ? -1 : 1e3 * (double)spent / CLOCKS_PER_SEC / TICKS;
}

int main(void) {
    static const char *const names[SCENES] = {"objects", "triggers", "trails"};
    double times[SCENES];
    printf("%-10s %10s\n", "scene", "ms a tick");
    for (scene which = 0; which < SCENES; which++) {
        times[which] = measure(which);
        if (times[which] < 0) {
            return 1;
        }
        printf("%-10s %10.2f\n", names[which], times[which]);
    }
    printf("{\"objects_ms\": %.4g, \"triggers_ms\": %.4g, \"trails_ms\": %.4g}\n", times[OBJECTS],
           times[TRIGGERS], times[TRAILS]);
    return 0;
}
