/* A camera flies over a long herd, of which only the part nearby thinks. */
#include <lamina/lamina.h>

#include <stdio.h>
#include <string.h>

enum {
    HERD = 20000
};

static lam_archetype create_deer(lam_world *world) {
    const lam_entry_def graze = {"graze", NULL, "wander"};
    const lam_behavior_def stack = {&graze, 1};
    const lam_motion_def legs = {.avoid.method = LAM_AVOID_CROWD};
    const lam_pace slowly[] = {{"behavior", 0.5f}, {"motion", 0.25f, .stand_in = true}};
    const lam_detail_level levels[] = {
        {"near", .margin = 5},
        {"far", .within = 50, .paces = slowly, .pace_count = LAM_COUNT(slowly)},
        {"away", .dormant = true},
    };
    const lam_archetype_def deer = {
        .name = "deer",
        .layers = {lam_behavior_use(&stack), lam_motion_use(&legs)},
        .detail = &(lam_detail_def){levels, LAM_COUNT(levels)},
    };
    return lam_archetype_create(world, &deer);
}

/* The game need not visit the dormant either. */
static void move_bodies(lam_world *world) {
    const lam_roster roster = lam_world_roster(world);
    const lam_selection awake = lam_world_awake(world);
    for (uint32_t i = 0; lam_selection_seek(&awake, &i); i++) {
        lam_body body = roster.bodies[i];
        body.velocity = lam_agent_drive(world, roster.agents[i]).velocity;
        body.position =
            lam_vec2_advance(body.position, body.velocity, lam_world_tick_seconds(world));
        lam_agent_set_body(world, roster.agents[i], &body);
    }
}

int main(void) {
    lam_error error;
    const lam_world_def def = {.layers = lam_layers_standard(), .on_report = lam_report_print};
    lam_world *world = lam_world_create(&def, &error);
    if (!world) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    lam_viewpoint camera = {.size = {32, 18}, .velocity = {60, 0}};
    lam_world_set_viewpoints(world, &camera, 1);
    const lam_archetype deer = create_deer(world);
    for (int i = 0; i < HERD; i++) {
        lam_agent_spawn(world, deer, &(lam_body){.position = {(float)i, 0}, .radius = 0.4f});
    }

    const lam_agent watched = lam_world_roster(world).agents[180];
    for (int tick = 1; tick <= 180; tick++) {
        camera.position.x += camera.velocity.x * lam_world_tick_seconds(world);
        lam_world_set_viewpoints(world, &camera, 1);
        lam_world_step(world);
        move_bodies(world);
        if (tick % 45 == 1) {
            printf("deer 180 is %s; %u are dormant\n", lam_agent_level(world, watched),
                   lam_world_detail_statistics(world).dormant);
        }
    }
    const bool is_near = strcmp(lam_agent_level(world, watched), "near") == 0;
    lam_world_destroy(world);
    return is_near ? 0 : 1;
}
