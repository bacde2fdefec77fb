/* Two thieves make for a vault by a door, a jump and a teleporter. Only one has the key at first.
 */
#include <lamina/lamina.h>

#include <stdio.h>

enum {
    STREET,
    PORCH,
    HALL,
    LEDGE,
    GALLERY,
    PAD,
    VAULT,
    THIEVES = 2
};

static const lam_vec2 points[] = {{0, 0}, {6, 0}, {8, 0}, {12, 4}, {15, 4}, {18, 0}, {60, 30}};
static const lam_waypoint_link links[] = {
    {STREET, PORCH}, {PORCH, HALL, "door"},
    {HALL, LEDGE},   {LEDGE, GALLERY, "jump", .one_way = true},
    {GALLERY, PAD},  {PAD, VAULT, "teleport", .costless = true},
};

static lam_archetype create_thief(lam_world *world) {
    const lam_ability_def abilities[] = {{"door", "keys > 0"}, {"jump"}, {"teleport"}};
    const lam_motion_def motion = {
        .navigate = {.abilities = abilities, .ability_count = LAM_COUNT(abilities)}};
    const lam_entry_def steal = {"steal", NULL, "go", .point = &points[VAULT]};
    const lam_behavior_def stack = {&steal, 1};
    const lam_archetype_def thief = {.name = "thief",
                                     .layers = {lam_behavior_use(&stack), lam_motion_use(&motion)}};
    return lam_archetype_create(world, &thief);
}

/* The game's part of a link. A real one would also swing the door, and play the leap. */
static void carry_out(lam_world *world, const lam_act *act) {
    printf("%4.1f s: thief %u: %s\n", lam_world_tick(world) / 60.0, (unsigned)act->agent.index,
           lam_world_name_text(world, act->name));
    if (lam_name_equal(act->name, lam_name_of("teleport"))) {
        lam_body body = *lam_agent_body(world, act->agent);
        body.position = act->position;
        lam_agent_set_body(world, act->agent, &body);
    }
}

int main(void) {
    const lam_world_def def = {.layers = lam_layers_standard(), .on_report = lam_report_print};
    lam_world *world = lam_world_create(&def, NULL);
    const lam_waypoints_def map = {points, LAM_COUNT(points), links, LAM_COUNT(links)};
    lam_navigation_add(world, &(lam_navigation_def){.waypoints = lam_waypoints_create(&map, NULL)});

    const lam_fact keys = lam_fact_declare(world, "keys", LAM_FLOAT);
    const lam_archetype kind = create_thief(world);
    lam_agent thieves[THIEVES];
    for (int i = 0; i < THIEVES; i++) {
        thieves[i] = lam_agent_spawn(world, kind, &(lam_body){points[STREET], .radius = 0.4f});
    }
    lam_fact_set_float(world, thieves[0], keys, 1);

    const lam_fact arrived = lam_fact_find(world, "arrived");
    int acts = 0;
    while (lam_world_tick(world) < 60 * 60 && !lam_fact_get_bool(world, thieves[1], arrived)) {
        lam_world_step(world);
        for (int i = 0; i < THIEVES; i++) {
            lam_body body = *lam_agent_body(world, thieves[i]);
            body.velocity = lam_agent_drive(world, thieves[i]).velocity;
            body.position = lam_vec2_advance(body.position, body.velocity, 1.0f / 60);
            lam_agent_set_body(world, thieves[i], &body);
        }
        for (lam_act act; lam_world_next_act(world, &act); acts++) {
            carry_out(world, &act);
        }
        /* The second has gone as near as it can, and waits for the spare key in the vault. */
        if (lam_fact_get_bool(world, thieves[0], arrived)) {
            lam_fact_set_float(world, thieves[1], keys, 1);
        }
    }
    const bool inside = lam_fact_get_bool(world, thieves[1], arrived);
    lam_world_destroy(world);
    return inside && acts == 3 * THIEVES ? 0 : 1;
}
