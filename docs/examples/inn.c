/* Three guests queue for the only tap of an inn. Then a well is dug, of a kind that they were never
 * told of, and they use that too. A trigger counts them at the door, and a trail shows the wear. */
#include <lamina/lamina.h>

#include <stdio.h>

enum {
    GUESTS = 3,
    SECOND = 60 /* ticks */
};

static lam_archetype create_guest(lam_world *world) {
    const lam_need thirst = {"drink", "thirst"};
    const lam_want errand = {"errand", &thirst, 1, .least = 0.2f, .queues = true};
    const lam_location_def wants = {.wants = &errand, .want_count = 1};
    const lam_entry_def entries[] = {
        {"errand", NULL, "use", "errand"},
        {"home", NULL, "go", .point = &(lam_vec2){0, 0}},
    };
    const lam_behavior_def stack = {entries, LAM_COUNT(entries)};
    const lam_archetype_def guest = {
        "guest", "guest",
        .layers = {lam_location_use(&wants), lam_behavior_use(&stack), lam_motion_use(NULL)}};
    return lam_archetype_create(world, &guest);
}

static void build(lam_world *world, const char *name, lam_vec2 place, float seconds) {
    const lam_direction_def steps[] = {
        {LAM_DIRECTION_GO}, {LAM_DIRECTION_WAIT, .seconds = seconds}, {LAM_DIRECTION_ACT, name}};
    const lam_offer_def drink = {"drink", .directions = steps, .direction_count = LAM_COUNT(steps)};
    const lam_location_def offers = {.offers = &drink, .offer_count = 1};
    const lam_archetype kind = lam_archetype_create(
        world, &(lam_archetype_def){name, .layers = {lam_location_use(&offers)}});
    lam_agent_spawn(world, kind, &(lam_body){place, .radius = 0.5f});
}

static void live(lam_world *world, lam_agent guest, lam_fact thirst) {
    lam_body body = *lam_agent_body(world, guest);
    body.velocity = lam_agent_drive(world, guest).velocity;
    body.position = lam_vec2_advance(body.position, body.velocity, 1.0f / SECOND);
    lam_agent_set_body(world, guest, &body);
    lam_fact_set_float(world, guest, thirst,
                       lam_fact_get_float(world, guest, thirst) + 0.05f / SECOND);
}

int main(void) {
    lam_world *world = lam_world_create(
        &(lam_world_def){.layers = lam_layers_standard(), .on_report = lam_report_print}, NULL);
    const lam_trail *wear =
        lam_location_add_trail(world, &(lam_named_trail_def){"wear", {.half_life = 60}, "guest"});
    if (!wear) {
        lam_world_destroy(world);
        return 1;
    }
    lam_trigger_add(world, &(lam_trigger_def){"door", {3, 0}, .size = {0.1f, 4}, .tags = "guest"});
    const lam_fact thirst = lam_fact_declare(world, "thirst", LAM_FLOAT);
    const lam_archetype kind = create_guest(world);
    lam_agent guests[GUESTS];
    for (int i = 0; i < GUESTS; i++) {
        guests[i] = lam_agent_spawn(world, kind, &(lam_body){{0, (float)i}, .radius = 0.4f});
    }
    build(world, "tap", lam_vec2_make(8, 0), 3);

    int passages = 0;
    int from_the_well = 0;
    for (int tick = 1; tick <= 40 * SECOND; tick++) {
        if (tick == 20 * SECOND) {
            build(world, "well", lam_vec2_make(-4, 6), 1);
        }
        lam_world_step(world);
        for (int i = 0; i < GUESTS; i++) {
            live(world, guests[i], thirst);
        }
        for (lam_act act; lam_world_next_act(world, &act);) {
            printf("%2d s: guest %u drinks at the %s\n", tick / SECOND, (unsigned)act.agent.index,
                   lam_world_name_text(world, act.name));
            lam_fact_set_float(world, act.agent, thirst, 0);
            from_the_well += lam_name_equal(act.name, lam_name_of("well"));
        }
        for (lam_crossing crossing; lam_trigger_next_crossing(world, &crossing);) {
            passages += crossing.entered;
        }
    }
    lam_footprint worn = {0};
    lam_trail_most_trodden(wear, &(lam_trail_query){.range = INFINITY}, &worn, 1);
    printf("%d passed the door, and the floor is most worn at (%.0f, %.0f)\n", passages,
           (double)worn.position.x, (double)worn.position.y);
    lam_world_destroy(world);
    return from_the_well > 0 && passages > 0 && worn.found ? 0 : 1;
}
