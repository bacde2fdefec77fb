/* When layers run, for whom, and what they may do meanwhile. */
#include "rig.h"

#include <lamina/core/ahead.h>

#include <string.h>

enum {
    CROWD = 60
};

static uint32_t updates[2 * CROWD];
static float time_seen[2 * CROWD];
static uint32_t starts, stops;
static lam_archetype kind;
static lam_own_slot own;
static lam_state_slot state;

static lam_world *open_crowd(lam_world_def def, float interval) {
    lam_world *world = rig_open(def);
    memset(updates, 0, sizeof updates);
    memset(time_seen, 0, sizeof time_seen);
    kind = lam_archetype_create(
        world, &(lam_archetype_def){"unit", .layers = {{"first", NULL, interval}, {"second"}}});
    for (uint32_t i = 0; i < CROWD; i++) {
        rig_spawn(kind, 0, 0);
    }
    return world;
}

static void count_update(lam_self *self) {
    updates[self->agent.index]++;
    time_seen[self->agent.index] += self->elapsed;
}

static uint32_t total_updates(void) {
    uint32_t total = 0;
    for (uint32_t i = 0; i < LAM_COUNT(updates); i++) {
        total += updates[i];
    }
    return total;
}

static void a_slow_layer_is_staggered_evenly_and_loses_no_time(void) {
    open_crowd((lam_world_def){0}, 0.6f);
    rig.first.turn = count_update;
    for (uint32_t tick = 1; tick <= 60; tick++) {
        rig_step(1);
        CHECK_INT(total_updates(), tick * CROWD / 6);
    }
    for (uint32_t i = 0; i < CROWD; i++) {
        CHECK_INT(updates[i], 10);
        CHECK_BETWEEN(time_seen[i], 5.49, 6.01);
    }
}

enum {
    TURNS_AHEAD = 3
};

static const lam_body *bodies_seen[CROWD], *bodies_foreseen[CROWD];
static uint32_t turns_taken;

static void foresee(lam_self *self) {
    lam_ahead ahead;
    bodies_seen[turns_taken] = self->body;
    bodies_foreseen[turns_taken++] =
        lam_self_look_ahead(self, TURNS_AHEAD, &ahead) ? ahead.body : NULL;
}

static void a_layer_foresees_its_coming_turns_at_any_rate(void) {
    for (uint32_t slow = 0; slow < 2; slow++) {
        open_crowd((lam_world_def){0}, slow ? 0.6f : 0);
        rig.first.turn = foresee;
        turns_taken = 0;
        rig_step(1);
        CHECK_INT(turns_taken, slow ? CROWD / 6 : CROWD);
        for (uint32_t i = 0; i < turns_taken; i++) {
            CHECK(bodies_foreseen[i] ==
                  (i + TURNS_AHEAD < turns_taken ? bodies_seen[i + TURNS_AHEAD] : NULL));
        }
    }
}

static void remove_neighbours(lam_self *self) {
    count_update(self);
    const lam_roster roster = lam_world_roster(self->world);
    if (self->agent.index % 3 == 1) {
        lam_self_remove(self, roster.agents[self->agent.index - 1]);
        lam_self_remove(self, roster.agents[(self->agent.index + 2) % CROWD]);
    }
    if (self->agent.index == 2) {
        lam_self_remove(self, self->agent);
    }
}

static void an_agent_may_remove_another_in_mid_update_and_each_survivor_runs_once(void) {
    lam_world *world = open_crowd((lam_world_def){0}, 0);
    lam_bus_listen(world, &(lam_listener_def){LAM_TOPIC_REMOVED});
    rig.first.turn = remove_neighbours;
    rig.second.turn = count_update;
    CHECK_INT(lam_world_step(world), LAM_OK);
    for (uint32_t i = 0; i < CROWD; i++) {
        const bool survives = i % 3 != 0 && i != 2;
        CHECK_INT(lam_agent_exists(world, (lam_agent){i, 1}), survives);
        CHECK_INT(updates[i], survives ? 2 : 1);
    }
    uint32_t announced = 0;
    for (lam_message message; lam_bus_next(world, LAM_TOPIC_REMOVED, &message);) {
        announced++;
    }
    CHECK_INT(announced, CROWD / 3 + 1);
}

static void spawn_a_child(lam_self *self) {
    count_update(self);
    lam_self_spawn(self, kind, self->body);
}

static void a_spawn_in_mid_update_joins_at_the_next_layer(void) {
    lam_world *world = open_crowd((lam_world_def){0}, 0);
    rig.first.turn = spawn_a_child;
    rig.second.turn = count_update;
    rig_step(1);
    CHECK_INT(lam_world_statistics(world).agents, 2 * CROWD);
    CHECK_INT(updates[CROWD - 1], 2);
    CHECK_INT(updates[CROWD], 1);
}

static void breed(lam_self *self) {
    lam_self_spawn(self, kind, self->body);
}

static void a_start_that_spawns_its_own_kind_is_cut_short(void) {
    lam_world *world = open_crowd((lam_world_def){.echo_limit = 4}, 0);
    rig.first.start = breed;
    rig_spawn(kind, 0, 0);
    CHECK_INT(rig.report.status, LAM_LIMIT);
    CHECK_INT(lam_world_statistics(world).agents, CROWD + 5);
}

static void meddle(lam_self *self) {
    CHECK_INT(lam_agent_remove(rig.world, self->agent), LAM_BUSY);
}

static void a_layer_cannot_change_the_world_behind_the_barriers_back(void) {
    lam_world *world = open_crowd((lam_world_def){0}, 0);
    rig.first.turn = meddle;
    CHECK_INT(lam_world_step(world), LAM_BUSY);
    CHECK_CONTAINS(rig.report.message, "use the lam_self functions");
    CHECK_INT(lam_world_statistics(world).agents, CROWD);
}

static void declare_memory(lam_builder *builder) {
    own = lam_builder_fact(builder, "age", lam_type_table(LAM_INT), 1);
    state = lam_builder_state(builder, "ticks", lam_type_table(LAM_INT), 1);
}

static void grow_older(lam_self *self) {
    *(int32_t *)lam_self_edit(self, own) = ++*(int32_t *)lam_self_state(self, state);
}

static void count_start(lam_self *self) {
    (void)self;
    starts++;
}

static void count_stop(lam_self *self) {
    CHECK(*(int32_t *)lam_self_state(self, state) > 0);
    stops++;
}

static void a_layer_runs_only_while_all_three_switches_are_on(void) {
    lam_world *world = rig_open((lam_world_def){0});
    starts = stops = 0;
    rig.first =
        (rig_layer){declare_memory, NULL, grow_older, count_start, count_stop, rig.first.def};
    kind = rig_archetype("unit", "1");
    const lam_agent agent = rig_spawn(kind, 0, 0);
    const lam_fact age = lam_fact_find(world, "age");
    rig_step(3);
    lam_world_switch_layer(world, "first", false);
    CHECK_INT(lam_fact_get_int(world, agent, age), 0);
    lam_archetype_switch_layer(world, kind, "first", false);
    lam_agent_switch_layer(world, agent, "first", false);
    lam_world_switch_layer(world, "first", true);
    lam_agent_switch_layer(world, agent, "first", true);
    rig_step(3);
    CHECK_INT(lam_agent_layer_state(world, agent, "first"), LAM_LAYER_OFF);
    lam_archetype_switch_layer(world, kind, "first", true);
    rig_step(2);
    CHECK_INT(lam_fact_get_int(world, agent, age), 2);
    CHECK_INT(lam_agent_layer_state(world, agent, "second"), LAM_LAYER_ABSENT);
    CHECK(lam_world_uses_layer(world, "first"));
    CHECK(!lam_world_uses_layer(world, "second") && !lam_world_uses_layer(world, "unheard of"));
    lam_agent_remove(world, agent);
    CHECK_INT(starts, 2);
    CHECK_INT(stops, 2);
    CHECK_INT(lam_world_switch_layer(world, "secnod", false), LAM_NOT_FOUND);
    CHECK_CONTAINS(rig.report.message, "did you mean 'second'?");
}

static void roll_dice(lam_self *self) {
    updates[self->agent.index] = lam_random_next(self->random);
}

static void waste_dice(lam_self *self) {
    lam_random_next(self->random);
}

static void an_agents_luck_depends_on_the_seed_and_not_on_other_layers(void) {
    uint32_t rolls[3];
    for (uint32_t run = 0; run < 3; run++) {
        open_crowd((lam_world_def){.seed = run / 2}, 0);
        rig.first.turn = run == 1 ? waste_dice : NULL;
        rig.second.turn = roll_dice;
        rig_step(2);
        rolls[run] = updates[7];
        CHECK(updates[7] != updates[8]);
    }
    CHECK_INT(rolls[0], rolls[1]);
    CHECK(rolls[0] != rolls[2]);
}

static void frames_of_any_length_add_up_to_the_same_ticks(void) {
    const double rates[] = {30, 59.94, 60, 144, 1000};
    for (uint32_t i = 0; i < LAM_COUNT(rates); i++) {
        lam_world *world = rig_open((lam_world_def){.tick_rate = 60});
        const uint32_t frames = (uint32_t)(rates[i] * 50 + 0.5);
        for (uint32_t frame = 0; frame < frames; frame++) {
            lam_world_advance(world, 1 / rates[i]);
            CHECK_BETWEEN(lam_world_tick_share(world), 0, 1);
        }
        CHECK_INT(lam_world_tick(world), 3000);
    }
}

static void a_long_frame_is_capped_and_a_bad_one_refused(void) {
    lam_world *world = rig_open((lam_world_def){.catch_up = 3});
    CHECK_INT(lam_world_advance(world, 1e300), LAM_OK);
    CHECK_INT(lam_world_advance(world, 0), LAM_OK);
    CHECK_INT(lam_world_tick(world), 3);
    CHECK_INT(lam_world_advance(world, (double)NAN), LAM_INVALID);
    CHECK_INT(lam_world_advance(world, (double)INFINITY), LAM_INVALID);
    CHECK_INT(lam_world_advance(world, -1), LAM_INVALID);
    CHECK_INT(lam_world_advance(world, 0.1), LAM_OK);
    CHECK_INT(lam_world_tick(world), 4);
}

static void note_position(lam_self *self) {
    time_seen[self->tick] = self->body->position.x;
}

static void bodies_coast_through_the_later_ticks_of_a_frame(void) {
    lam_world *world = rig_open((lam_world_def){0});
    rig.first.turn = note_position;
    const lam_agent agent = rig_spawn(rig_archetype("unit", "1"), 0, 0);
    lam_agent_set_body(world, agent, &(lam_body){.position = {5, 0}, .velocity = {10, 0}});
    lam_world_advance(world, 0.3);
    for (uint32_t tick = 1; tick <= 3; tick++) {
        CHECK_NEAR(time_seen[tick], 4 + tick, 1e-5);
    }
}

static void nap_on_mail(lam_self *self) {
    rig.logged += self->scheduled;
    if (self->has_mail) {
        lam_self_sleep(self, 0);
    }
}

static lam_world *open_staggered(float interval) {
    lam_world *world = rig_open((lam_world_def){0});
    rig.first.declare = rig_subscribe;
    rig.first.turn = nap_on_mail;
    kind = lam_archetype_create(
        world, &(lam_archetype_def){"unit", .layers = {{"first", &rig.first, interval}}});
    for (int i = 0; i < 40; i++) {
        rig_spawn(kind, 0, 0);
    }
    return world;
}

static void check_stagger(void) {
    rig_step(2);
    for (int tick = 0; tick < 8; tick++) {
        rig.logged = 0;
        rig_step(1);
        CHECK_INT(rig.logged, 10);
    }
}

static void agents_that_all_woke_together_spread_out_again(void) {
    open_staggered(0.4f);
    rig_post(lam_to_all(), 0, (lam_post){0});
    check_stagger();
}

static void agents_restored_into_a_slower_layer_are_staggered(void) {
    lam_writer saved = {0};
    lam_world_save(open_staggered(0), &saved);
    CHECK_INT(lam_world_restore(open_staggered(0.4f), saved.bytes, saved.size), LAM_OK);
    lam_writer_release(&saved);
    check_stagger();
}

int main(void) {
    const test_case cases[] = {
        TEST(a_slow_layer_is_staggered_evenly_and_loses_no_time),
        TEST(an_agent_may_remove_another_in_mid_update_and_each_survivor_runs_once),
        TEST(a_spawn_in_mid_update_joins_at_the_next_layer),
        TEST(a_start_that_spawns_its_own_kind_is_cut_short),
        TEST(a_layer_cannot_change_the_world_behind_the_barriers_back),
        TEST(a_layer_runs_only_while_all_three_switches_are_on),
        TEST(an_agents_luck_depends_on_the_seed_and_not_on_other_layers),
        TEST(frames_of_any_length_add_up_to_the_same_ticks),
        TEST(a_layer_foresees_its_coming_turns_at_any_rate),
        TEST(a_long_frame_is_capped_and_a_bad_one_refused),
        TEST(bodies_coast_through_the_later_ticks_of_a_frame),
        TEST(agents_that_all_woke_together_spread_out_again),
        TEST(agents_restored_into_a_slower_layer_are_staggered),
    };
    return rig_run(cases, LAM_COUNT(cases));
}
