/* A guard walks its rounds until it sees the player, and then gives chase. */
#include <lamina/lamina.h>

#include <stdio.h>
#include <string.h>

static lam_archetype create_guard(lam_world *world) {
    const lam_percept_def intruder = {.name = "intruder", .tags = "player", .range = 6};
    const lam_vec2 route[] = {{10, 0}, {0, 0}};
    const lam_entry_def entries[] = {
        {"chase", "intruder.known", "pursue", "intruder"},
        {"rounds", NULL, "patrol", .settings = &(lam_patrol_def){route, LAM_COUNT(route)}},
    };
    const lam_perception_def senses = {&intruder, 1};
    const lam_behavior_def stack = {entries, LAM_COUNT(entries)};
    const lam_archetype_def guard = {
        .name = "guard",
        .layers = {lam_perception_use(&senses), lam_behavior_use(&stack), lam_motion_use(NULL)},
    };
    return lam_archetype_create(world, &guard);
}

int main(void) {
    lam_error error;
    const lam_world_def def = {.layers = lam_layers_standard(), .on_report = lam_report_print};
    lam_world *world = lam_world_create(&def, &error);
    if (!world) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    const lam_archetype player =
        lam_archetype_create(world, &(lam_archetype_def){.name = "player", .tags = "player"});
    lam_agent_spawn(world, player, &(lam_body){.position = {12, 4}, .radius = 0.4f});
    lam_body body = {.radius = 0.4f};
    const lam_agent bob = lam_agent_spawn(world, create_guard(world), &body);

    const float frame_seconds = 1.0f / 60;
    for (int frame = 1; frame <= 240; frame++) {
        lam_agent_set_body(world, bob, &body);
        lam_world_advance(world, (double)frame_seconds);
        body.velocity = lam_agent_drive(world, bob).velocity;
        body.position = lam_vec2_advance(body.position, body.velocity, frame_seconds);
        if (frame % 60 == 0) {
            printf("%s at (%.1f, %.1f)\n", lam_behavior_winner(world, bob, LAM_CHANNEL_MOVE),
                   (double)body.position.x, (double)body.position.y);
        }
    }
    const bool chasing = strcmp(lam_behavior_winner(world, bob, LAM_CHANNEL_MOVE), "chase") == 0;
    lam_world_destroy(world);
    return chasing ? 0 : 1;
}
