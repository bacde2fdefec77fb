/* A king and a porter cross a market. The traders step aside for them, and go back to their places.
 */
#include <lamina/core/fact.h>
#include <lamina/layers/motion.h>

#include <stdio.h>

enum {
    STALLS_ACROSS = 6,
    TICKS_A_SECOND = 60,
};

static lam_vec2 stall(uint32_t index) {
    const uint32_t row = index / STALLS_ACROSS;
    return lam_vec2_make(1.3f * (float)(index % STALLS_ACROSS), 1.3f * (float)row);
}

static lam_agent send(lam_world *world, lam_archetype kind, lam_vec2 from, lam_vec2 to) {
    const lam_agent agent = lam_agent_spawn(world, kind, &(lam_body){from, .radius = 0.4f});
    const lam_goal goal = {LAM_GOAL_ARRIVE, .position = to};
    lam_signal_write(world, agent, LAM_SIGNAL_MOVE, "orders", &(lam_write){LAM_PAYLOAD(goal)});
    return agent;
}

/* The game's own collision would go here. */
static void move_bodies(void *user, lam_world *world) {
    (void)user;
    for (lam_agent agent = {0}; lam_world_next_agent(world, &agent);) {
        lam_body body = *lam_agent_body(world, agent);
        body.velocity = lam_agent_drive(world, agent).velocity;
        body.position = lam_vec2_advance(body.position, body.velocity, 1.0f / TICKS_A_SECOND);
        lam_agent_set_body(world, agent, &body);
    }
}

static float farthest_from_a_stall(const lam_world *world) {
    float farthest = 0;
    for (uint32_t i = 0; i < STALLS_ACROSS * STALLS_ACROSS; i++) {
        const lam_vec2 trader = lam_world_roster(world).bodies[i].position;
        farthest = lam_max(farthest, lam_vec2_length(lam_vec2_subtract(trader, stall(i))));
    }
    return farthest;
}

int main(void) {
    const lam_world_def def = {.layers = {{lam_motion_layer()}},
                               .tick_rate = TICKS_A_SECOND,
                               .after_tick = move_bodies,
                               .on_report = lam_report_print};
    lam_world *world = lam_world_create(&def, NULL);
    const lam_motion_def legs = {.avoid = {LAM_AVOID_CROWD}};
    const lam_archetype_def person_def = {
        .name = "person",
        .traits = (lam_trait[]){{"speed", 1.4f}, {"priority", 0}},
        .trait_count = 2,
        .layers = {lam_motion_use(&legs)},
        .sources = &(lam_source_def){"orders", "move"},
        .source_count = 1,
    };
    const lam_archetype person = lam_archetype_create(world, &person_def);
    if (person.id == 0) {
        return 1;
    }
    for (uint32_t i = 0; i < STALLS_ACROSS * STALLS_ACROSS; i++) {
        lam_agent_spawn(world, person, &(lam_body){stall(i), .radius = 0.4f});
    }
    const lam_agent king = send(world, person, lam_vec2_make(-4, 2.5f), lam_vec2_make(11, 2.5f));
    const lam_agent porter = send(world, person, lam_vec2_make(11, 2.5f), lam_vec2_make(-4, 2.5f));
    lam_fact_set_float(world, king, lam_fact_find(world, "priority"), 1);

    printf("second  king        porter      farthest from a stall\n");
    for (int second = 2; second <= 24; second += 2) {
        for (int tick = 0; tick < 2 * TICKS_A_SECOND; tick++) {
            lam_world_step(world);
        }
        const lam_vec2 one = lam_agent_body(world, king)->position;
        const lam_vec2 other = lam_agent_body(world, porter)->position;
        printf("%6d  %4.1f,%4.1f   %4.1f,%4.1f   %.2f\n", second, (double)one.x, (double)one.y,
               (double)other.x, (double)other.y, (double)farthest_from_a_stall(world));
    }
    const lam_fact arrived = lam_fact_find(world, "arrived");
    const bool is_done = lam_fact_get_bool(world, king, arrived) &&
                         lam_fact_get_bool(world, porter, arrived) &&
                         farthest_from_a_stall(world) < 0.2f;
    lam_world_destroy(world);
    return is_done ? 0 : 1;
}
