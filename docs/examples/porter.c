/* A porter crosses a warehouse. A door shuts in its face, and it finds the other. */
#include <lamina/lamina.h>

#include <stdio.h>

enum {
    COLUMNS = 24,
    ROWS = 7
};

/* clang-format off */
static char plan[ROWS][COLUMNS + 1] = {
    "           #            ",
    "                        ",
    "           #            ",
    "     ###   #            ",
    "       #   #    #####   ",
    "       #   #            ",
    "       #                ",
};
/* clang-format on */

static float cost_of(void *user, lam_cell cell) {
    (void)user;
    return plan[cell.row][cell.column] == '#' ? LAM_TERRAIN_BLOCKED : 1;
}

int main(void) {
    const lam_world_def def = {.layers = lam_layers_standard(), .on_report = lam_report_print};
    lam_world *world = lam_world_create(&def, NULL);

    /* The world takes the terrain over, and every agent with a motion layer uses it. */
    lam_terrain *terrain = lam_terrain_create(&(lam_terrain_def){COLUMNS, ROWS}, NULL);
    lam_terrain_fill(terrain, (lam_cell){0, 0}, (lam_cell){COLUMNS - 1, ROWS - 1}, cost_of, NULL,
                     NULL);
    lam_navigation_add(world, &(lam_navigation_def){.terrain = terrain});

    const lam_entry_def deliver = {"deliver", NULL, "go", .point = &(lam_vec2){22.5f, 1.5f}};
    const lam_behavior_def stack = {&deliver, 1};
    const lam_archetype_def kind = {.name = "porter",
                                    .layers = {lam_behavior_use(&stack), lam_motion_use(NULL)}};
    lam_body body = {.position = {1.5f, 5.5f}, .radius = 0.4f};
    const lam_agent porter = lam_agent_spawn(world, lam_archetype_create(world, &kind), &body);

    const lam_fact arrived = lam_fact_find(world, "arrived");
    const lam_cell door = {11, 1};
    while (lam_world_tick(world) < 30 * 60 && !lam_fact_get_bool(world, porter, arrived)) {
        if (body.position.x > 9) {
            plan[door.row][door.column] = 'X';
            lam_terrain_set(terrain, door, LAM_TERRAIN_BLOCKED, NULL);
        }
        lam_world_step(world);
        body.velocity = lam_agent_drive(world, porter).velocity;
        body.position = lam_vec2_advance(body.position, body.velocity, 1.0f / 60);
        lam_agent_set_body(world, porter, &body);
        plan[(int)body.position.y][(int)body.position.x] = '.';
    }

    for (int row = 0; row < ROWS; row++) {
        printf("|%s|\n", plan[row]);
    }
    const bool delivered = lam_fact_get_bool(world, porter, arrived);
    lam_world_destroy(world);
    return delivered && plan[ROWS - 1][door.column] == '.' ? 0 : 1;
}
