/* Ten soldiers march in a wedge to a gate, file through it, and form a line beyond. */
#include <lamina/lamina.h>

#include <stdio.h>

enum {
    COLUMNS = 72,
    ROWS = 15,
    SOLDIERS = 10
};

static bool add_map(lam_world *world) {
    lam_terrain *map = lam_terrain_create(&(lam_terrain_def){COLUMNS, ROWS}, NULL);
    if (!map || lam_navigation_add(world, &(lam_navigation_def){.terrain = map}) != LAM_OK) {
        lam_terrain_destroy(map);
        return false;
    }
    lam_terrain_fill_rectangle(map, (lam_vec2){32, 0}, (lam_vec2){38, 6}, LAM_TERRAIN_BLOCKED,
                               NULL);
    lam_terrain_fill_rectangle(map, (lam_vec2){32, 8}, (lam_vec2){38, ROWS}, LAM_TERRAIN_BLOCKED,
                               NULL);
    return true;
}

static lam_agent raise_squad(lam_world *world) {
    const lam_motion_def drill = {.formation = &(lam_squad_def){LAM_FORMATION_WEDGE}};
    const lam_motion_def legs = {.marches = true, .avoid = {LAM_AVOID_CROWD}};
    const lam_archetype_def squad_def = {
        .name = "squad",
        .layers = {lam_motion_use(&drill)},
        .sources = &(lam_source_def){"player", "move"},
        .source_count = 1,
    };
    const lam_archetype_def soldier_def = {.name = "soldier", .layers = {lam_motion_use(&legs)}};
    const lam_agent squad = lam_agent_spawn(world, lam_archetype_create(world, &squad_def), NULL);
    const lam_archetype soldier = lam_archetype_create(world, &soldier_def);
    for (int i = 0; i < SOLDIERS; i++) {
        const lam_body body = {{2.5f + (float)(i % 2), 2.5f + (float)i}, .radius = 0.4f};
        lam_agent_join(world, lam_agent_spawn(world, soldier, &body), squad);
    }
    return squad;
}

/* The game's part: it moves the bodies, and here leaves a letter where each stands. */
static void move_bodies(lam_world *world, lam_agent squad, char *picture, char letter) {
    for (lam_agent member = {0}; lam_agent_next_member(world, squad, &member);) {
        lam_body body = *lam_agent_body(world, member);
        body.velocity = lam_agent_drive(world, member).velocity;
        body.position =
            lam_vec2_advance(body.position, body.velocity, lam_world_tick_seconds(world));
        lam_agent_set_body(world, member, &body);
        if (letter != 0) {
            picture[(int)body.position.y * COLUMNS + (int)body.position.x] = letter;
        }
    }
}

int main(void) {
    const lam_world_def def = {.layers = lam_layers_standard(), .on_report = lam_report_print};
    lam_world *world = lam_world_create(&def, NULL);
    if (!world || !add_map(world)) {
        lam_world_destroy(world);
        return 1;
    }
    const lam_agent squad = raise_squad(world);
    const lam_goal goal = {LAM_GOAL_ARRIVE, .position = {65.5f, 7}};
    lam_signal_write(world, squad, LAM_SIGNAL_MOVE, "player", &(lam_write){LAM_PAYLOAD(goal)});

    char picture[ROWS * COLUMNS] = {0};
    bool arrived = false;
    for (int tick = 1; tick < 3600 && !arrived; tick++) {
        if (tick == 1250) {
            lam_squad_drill(world, squad, &(lam_drill){LAM_FORMATION_LINE});
        }
        lam_world_step(world);
        arrived = lam_fact_get_bool(world, squad, lam_fact_find(world, "arrived"));
        move_bodies(world, squad, picture,
                    (char)(arrived                          ? '@'
                           : tick % 400 == 0 && tick < 1600 ? 'o'
                                                            : 0));
    }

    const lam_terrain *map = lam_navigation_terrain(world, NULL);
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        const bool wall =
            lam_terrain_cost(map, (lam_cell){i % COLUMNS, i / COLUMNS}) == LAM_TERRAIN_BLOCKED;
        printf("%c%s", wall ? '#' : picture[i] ? picture[i] : '.', (i + 1) % COLUMNS ? "" : "\n");
    }
    lam_world_destroy(world);
    return arrived ? 0 : 1;
}
