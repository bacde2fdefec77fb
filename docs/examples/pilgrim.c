/* Bakes a cloister from polygons, and sends a pilgrim to the shrine in it. */
#include <lamina/addons/bake.h>
#include <lamina/lamina.h>

#include <stdio.h>

static const float radius = 0.4f;
static const lam_vec2 shrine = {23, 9};

static lam_mesh *bake_cloister(lam_error *error) {
    const lam_vec2 court[] = {{0, 0}, {16, 0}, {16, 12}, {0, 12}};
    const lam_vec2 chapel[] = {{16, 1}, {24, 3}, {26, 10}, {21, 12}, {16, 5}};
    const lam_vec2 pond[] = {{4, 3}, {9, 2}, {7, 6}, {10, 9}, {4, 9}};
    const lam_vec2 fence[] = {{12, 0}, {12, 7}, {14, 9}};
    const lam_bake_shape floors[] = {{court, LAM_COUNT(court)}, {chapel, LAM_COUNT(chapel)}};
    const lam_bake_def level = {
        .floors = floors,
        .floor_count = LAM_COUNT(floors),
        .obstacles = &(lam_bake_shape){pond, LAM_COUNT(pond)},
        .obstacle_count = 1,
        .walls = &(lam_bake_wall){fence, LAM_COUNT(fence)},
        .wall_count = 1,
        .radius = radius,
    };
    return lam_bake_mesh(&level, error);
}

static lam_archetype create_pilgrim(lam_world *world) {
    const lam_entry_def visit = {"visit", NULL, "go", .point = &shrine};
    const lam_behavior_def stack = {&visit, 1};
    const lam_archetype_def pilgrim = {
        .name = "pilgrim",
        .layers = {lam_behavior_use(&stack), lam_motion_use(NULL)},
    };
    return lam_archetype_create(world, &pilgrim);
}

int main(void) {
    lam_error error = {0};
    const lam_world_def def = {.layers = lam_layers_standard(), .on_report = lam_report_print};
    lam_world *world = lam_world_create(&def, &error);
    lam_mesh *mesh = world ? bake_cloister(&error) : NULL;
    const lam_navigation_def ground = {.mesh = mesh, .walls = true};
    if (!mesh || lam_navigation_add(world, &ground) != LAM_OK) {
        fprintf(stderr, "no level: %s\n", error.message);
        lam_mesh_destroy(mesh);
        lam_world_destroy(world);
        return 1;
    }

    lam_body body = {.position = {1, 5}, .radius = radius};
    const lam_agent pilgrim = lam_agent_spawn(world, create_pilgrim(world), &body);
    for (int tick = 1; tick <= 720; tick++) {
        lam_agent_set_body(world, pilgrim, &body);
        lam_world_step(world);
        body.velocity = lam_agent_drive(world, pilgrim).velocity;
        body.position =
            lam_vec2_advance(body.position, body.velocity, lam_world_tick_seconds(world));
        if (tick % 120 == 0) {
            printf("at (%.1f, %.1f)\n", (double)body.position.x, (double)body.position.y);
        }
    }
    lam_world_destroy(world); /* and the mesh with it */
    return lam_vec2_length(lam_vec2_subtract(body.position, shrine)) < radius ? 0 : 1;
}
