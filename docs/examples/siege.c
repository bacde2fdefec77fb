/* Four archers lay siege to a keep. A scout's sight serves them all, each reserves a post of its
 * own that is out of the guards' reach, and the front line shows where the two sides meet. */
#include <lamina/lamina.h>

#include <stdio.h>

enum {
    ARCHERS = 4,
    BESIEGERS = 1,
    DEFENDERS = 2,
    SECOND = 60 /* ticks */
};

static bool add_maps(lam_world *world) {
    const lam_influence_def field = {.size = {60, 40}, .cell_size = 2};
    const lam_body_feed troops = {"archer guard", {.reach = 14}}, bows = {"guard", {.reach = 9}};
    const lam_named_fog_def fog = {
        "fog", {60, 40, .team_count = 3}, 0.1f, &(lam_viewer_feed){"scout", 15}, 1};
    const lam_named_control_def control = {"control", {field, 3}, 0.5f, &troops, 1};
    /* A fine map of the guards' reach, that goes about with the scout. */
    const lam_map_def threat = {"threat",
                                {.size = {40, 40}, .cell_size = 1},
                                0.5f,
                                .bodies = &bows,
                                .body_count = 1,
                                .follows = "scout"};
    /* And a coarse one of how the whole field looks to the besiegers. */
    const lam_map_def risk = {"risk",    {.size = {60, 40}, .cell_size = 4},         1,
                              BESIEGERS, .formula = "2 * threat + 1 - fog.explored", .samples = 2};
    return lam_location_add_fog(world, &fog) && lam_location_add_control(world, &control) &&
           lam_location_add_map(world, &threat) && lam_location_add_map(world, &risk);
}

static lam_archetype create_archer(lam_world *world) {
    const lam_percept_def keep = {"keep", .tags = "guard", .through_walls = true, .fog = "fog"};
    const lam_perception_def senses = {&keep, 1};
    const lam_position_def positions[] = {
        {"post", LAM_POINTS_RING, .from = "keep", .range = 11, .spacing = 1,
         .where = "threat < 0.1", .score = "-risk - from_self / 20", .loyalty = 0.2f, .reserve = 3},
        {"line", .among = "control.front"},
    };
    const lam_location_def places = {
        .interval = 0.25f, .positions = positions, .position_count = LAM_COUNT(positions)};
    const lam_behavior_def stack = {&(lam_entry_def){"besiege", NULL, "go", "post"}, 1};
    return lam_archetype_create(
        world,
        &(lam_archetype_def){"archer", "archer",
                             .layers = {lam_location_use(&places), lam_perception_use(&senses),
                                        lam_behavior_use(&stack), lam_motion_use(NULL)}});
}

static void place(lam_world *world, const char *tag, lam_vec2 position, uint32_t team) {
    lam_agent_spawn(world, lam_archetype_create(world, &(lam_archetype_def){tag, tag}),
                    &(lam_body){position, .radius = 0.5f, .team = team});
}

int main(void) {
    lam_world *world = lam_world_create(
        &(lam_world_def){.layers = lam_layers_standard(), .on_report = lam_report_print}, NULL);
    if (!world || !add_maps(world)) {
        lam_world_destroy(world);
        return 1;
    }
    place(world, "guard", lam_vec2_make(45, 20), DEFENDERS);
    place(world, "scout", lam_vec2_make(33, 20), BESIEGERS);
    const lam_archetype kind = create_archer(world);
    lam_agent archers[ARCHERS];
    for (int i = 0; i < ARCHERS; i++) {
        archers[i] = lam_agent_spawn(
            world, kind, &(lam_body){{10, 18 + (float)i}, .radius = 0.4f, .team = BESIEGERS});
    }
    for (int tick = 0; tick < 20 * SECOND; tick++) {
        lam_world_step(world);
        for (int i = 0; i < ARCHERS; i++) {
            lam_body body = *lam_agent_body(world, archers[i]);
            body.velocity = lam_agent_drive(world, archers[i]).velocity;
            body.position = lam_vec2_advance(body.position, body.velocity, 1.0f / SECOND);
            lam_agent_set_body(world, archers[i], &body);
        }
    }
    int posted = 0;
    for (int i = 0; i < ARCHERS; i++) {
        const lam_table *table = lam_percept_table();
        const lam_percept *post =
            lam_fact_get(world, archers[i], lam_fact_find(world, "post"), table);
        const lam_percept *line =
            lam_fact_get(world, archers[i], lam_fact_find(world, "line"), table);
        printf("archer %d holds (%.1f, %.1f), %.1f from the front\n", i, (double)post->position.x,
               (double)post->position.y, (double)line->distance);
        posted += post->known && post->distance < 1 && line->known;
    }
    lam_world_destroy(world);
    return posted == ARCHERS ? 0 : 1;
}
