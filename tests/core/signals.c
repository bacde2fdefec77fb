/* Subsumption: suppress, inhibit, hold and blend. */
#include "rig.h"

#include <lamina/core/inventory.h>

static lam_source habit, twin, reflex;
static lam_write reflex_write;
static float reflex_value;
static bool reflex_on;
static float read_early[32];
static lam_agent agent;

static void declare_habits(lam_builder *builder) {
    habit = lam_builder_source(builder, LAM_SIGNAL_STEER, "habit", 1);
    twin = lam_builder_source(builder, LAM_SIGNAL_STEER, "twin", 1);
}

static void declare_reflex(lam_builder *builder) {
    reflex = lam_builder_source(builder, LAM_SIGNAL_STEER, "reflex", 9);
}

static void keep_habits(lam_self *self) {
    const float values[] = {0.25f, 0.75f};
    lam_self_write(self, twin, &(lam_write){LAM_PAYLOAD(values[1])});
    lam_self_write(self, habit, &(lam_write){LAM_PAYLOAD(values[0])});
}

static void react(lam_self *self) {
    if (reflex_on) {
        lam_self_write(self, reflex, &reflex_write);
    }
}

static void read_steer(lam_self *self) {
    lam_self_read(self, LAM_SIGNAL_STEER, LAM_PAYLOAD(read_early[self->tick]));
}

/* The first layer reads, the second has two equal habits, the third a reflex, the game a human. */
static lam_world *open_stack(float reflex_interval, const char *blends) {
    lam_world *world = rig_open((lam_world_def){0});
    rig.first.turn = read_steer;
    rig.second = (rig_layer){declare_habits, .turn = keep_habits, .def = rig.second.def};
    rig.third = (rig_layer){declare_reflex, .turn = react, .def = rig.third.def};
    reflex_value = -1;
    reflex_write = (lam_write){LAM_PAYLOAD(reflex_value)};
    reflex_on = false;
    const lam_archetype_def def = {
        "unit",
        .layers = {{"first"}, {"second", &rig.second}, {"third", &rig.third, reflex_interval}},
        .sources = &(lam_source_def){"human", "steer throttle", 5},
        .source_count = 1,
        .blends = blends,
    };
    agent = rig_spawn(lam_archetype_create(world, &def), 0, 0);
    return world;
}

static const char *winner(void) {
    float steer;
    const lam_winner won = lam_signal_read(rig.world, agent, LAM_SIGNAL_STEER, LAM_PAYLOAD(steer));
    return won.source ? won.source : "nobody";
}

static lam_status steer_by_hand(float value, lam_write write) {
    write.value = &value;
    write.size = sizeof value;
    return lam_signal_write(rig.world, agent, LAM_SIGNAL_STEER, "human", &write);
}

static void the_highest_source_suppresses_the_rest_and_ties_go_to_the_first_declared(void) {
    lam_world *world = open_stack(0, NULL);
    CHECK_TEXT(winner(), "nobody");
    rig_step(1);
    CHECK_TEXT(winner(), "habit");
    steer_by_hand(0.5f, (lam_write){0});
    rig_step(3);
    CHECK_TEXT(winner(), "human");
    reflex_on = true;
    rig_step(1);
    CHECK_NEAR(lam_agent_drive(world, agent).steer, -1, 0);

    const lam_standing expected[] = {LAM_STANDING_SUPPRESSED, LAM_STANDING_SUPPRESSED,
                                     LAM_STANDING_SUPPRESSED, LAM_STANDING_WINNING};
    uint32_t count = 0;
    for (lam_source_info info;
         count < 4 && lam_signal_inspect(world, agent, LAM_SIGNAL_STEER, count, &info); count++) {
        CHECK_INT(info.standing, expected[count]);
    }
    CHECK_INT(count, 4);
    reflex_on = false;
    rig_step(1);
    CHECK_TEXT(winner(), "human");
    lam_signal_withdraw(world, agent, LAM_SIGNAL_STEER, "human");
    CHECK_TEXT(winner(), "habit");
}

static void steering_and_throttle_are_arbitrated_apart(void) {
    lam_world *world = open_stack(0, NULL);
    const float full = 1;
    steer_by_hand(0.5f, (lam_write){0});
    lam_signal_write(world, agent, LAM_SIGNAL_THROTTLE, "human", &(lam_write){LAM_PAYLOAD(full)});
    reflex_on = true;
    rig_step(1);
    CHECK_NEAR(lam_agent_drive(world, agent).steer, -1, 0);
    CHECK_NEAR(lam_agent_drive(world, agent).throttle, 1, 0);
}

static void a_write_can_inherit_a_priority(void) {
    open_stack(0, NULL);
    reflex_on = true;
    rig_step(1);
    steer_by_hand(0.5f, (lam_write){.priority = INT32_MAX});
    CHECK_TEXT(winner(), "human");
}

static void a_write_lives_until_its_writers_next_update(void) {
    open_stack(0.4f, NULL);
    reflex_on = true;
    rig_step(4);
    reflex_on = false;
    for (int tick = 4; tick < 8; tick++) {
        CHECK_TEXT(winner(), "reflex");
        rig_step(1);
    }
    CHECK_TEXT(winner(), "habit");
    rig_step(1);
    /* An earlier layer is one tick behind at both ends. */
    CHECK_NEAR(read_early[4], 0.25, 0);
    CHECK_NEAR(read_early[5], -1, 0);
    CHECK_NEAR(read_early[8], -1, 0);
    CHECK_NEAR(read_early[9], 0.25, 0);
}

static void a_held_write_lives_for_its_stated_time(void) {
    open_stack(0, NULL);
    reflex_write.hold = 0.3f;
    reflex_on = true;
    rig_step(1);
    reflex_on = false;
    rig_step(2);
    CHECK_TEXT(winner(), "reflex");
    rig_step(1);
    CHECK_TEXT(winner(), "habit");

    steer_by_hand(0.5f, (lam_write){.hold = 0.2f});
    rig_step(2);
    CHECK_TEXT(winner(), "human");
    rig_step(1);
    CHECK_TEXT(winner(), "habit");
}

static void silence_habit(lam_self *self) {
    lam_self_inhibit(self, habit, self->tick == 1 ? 0.3f : 0.1f);
}

static void an_inhibited_source_is_silent_for_a_time_without_being_replaced(void) {
    lam_world *world = open_stack(0, NULL);
    rig.third.turn = silence_habit;
    rig_step(2);
    rig.third.turn = NULL;
    rig_step(2);
    CHECK_TEXT(winner(), "twin");
    lam_source_info info = {0};
    lam_signal_inspect(world, agent, LAM_SIGNAL_STEER, 1, &info);
    CHECK_INT(info.standing, LAM_STANDING_INHIBITED);
    lam_signal_inhibit(world, agent, LAM_SIGNAL_STEER, "twin", 60);
    CHECK_TEXT(winner(), "nobody");
    rig_step(1);
    CHECK_TEXT(winner(), "habit");
    lam_signal_inhibit(world, agent, LAM_SIGNAL_STEER, "habit", 60);
    lam_signal_inhibit(world, agent, LAM_SIGNAL_STEER, "twin", 0);
    CHECK_TEXT(winner(), "twin");
}

static void a_blend_is_the_weighted_mean_of_the_live_sources(void) {
    lam_world *world = open_stack(0, "steer");
    rig_step(1);
    CHECK_NEAR(lam_agent_drive(world, agent).steer, 0.5, 1e-6);
    steer_by_hand(-1, (lam_write){.weight = 3});
    CHECK_NEAR(lam_agent_drive(world, agent).steer, (0.25 + 0.75 - 3) / 5, 1e-6);
    lam_signal_inhibit(world, agent, LAM_SIGNAL_STEER, "twin", 1);
    CHECK_NEAR(lam_agent_drive(world, agent).steer, (0.25 - 3) / 4, 1e-6);
}

static void with_no_source_readers_get_the_neutral_value(void) {
    lam_world *world = open_stack(0, NULL);
    const float upright = 7;
    const lam_signal_def def = {"lean", lam_type_table(LAM_FLOAT), &upright};
    const lam_signal lean = lam_signal_declare(world, &def);
    float value = 0;
    CHECK(!lam_signal_read(world, agent, lean, LAM_PAYLOAD(value)).source);
    CHECK_NEAR(value, 7, 0);
    CHECK_INT(lam_signal_declare(world, &def).id, lean.id);
    CHECK_INT(lam_signal_declare(world, &(lam_signal_def){"lean", lam_type_table(LAM_INT)}).id, 0);
    CHECK_INT(
        lam_signal_declare(world, &(lam_signal_def){"gear", lam_type_table(LAM_INT), .blend = true})
            .id,
        0);
}

static void nan_from_the_game_is_refused_and_the_last_write_stands(void) {
    lam_world *world = open_stack(0, NULL);
    steer_by_hand(0.5f, (lam_write){0});
    CHECK_INT(steer_by_hand(NAN, (lam_write){0}), LAM_INVALID);
    CHECK_CONTAINS(rig.report.message, "'human' wrote signal 'steer', but its value is NaN");
    CHECK_INT(steer_by_hand(1, (lam_write){.hold = NAN}), LAM_INVALID);
    CHECK_INT(steer_by_hand(1, (lam_write){.weight = -1}), LAM_INVALID);
    CHECK_INT(lam_signal_write(world, agent, LAM_SIGNAL_STEER, "habit", &reflex_write),
              LAM_NOT_FOUND);
    CHECK_NEAR(lam_agent_drive(world, agent).steer, 0.5, 0);
}

static void nan_from_a_layer_is_reported_once_and_the_rest_carries_on(void) {
    lam_world *world = open_stack(0, NULL);
    reflex_on = true;
    reflex_write.hold = 60;
    rig_step(1);
    reflex_value = NAN;
    CHECK_INT(lam_world_step(world), LAM_FAILED);
    CHECK_CONTAINS(rig.report.message, "layer 'third' stopped for agent 0 (unit) at tick 2");
    CHECK_TEXT(winner(), "habit");
    CHECK_INT(lam_world_step(world), LAM_OK);
    CHECK_INT(rig.failures, 1);
    CHECK_INT(lam_agent_layer_state(world, agent, "third"), LAM_LAYER_FAILED);

    reflex_value = -1;
    lam_agent_switch_layer(world, agent, "third", true);
    rig_step(1);
    CHECK_TEXT(winner(), "reflex");
}

static void write_anothers_source(lam_self *self) {
    lam_self_write(self, habit, &reflex_write);
}

static void a_layer_cannot_write_the_source_of_another(void) {
    lam_world *world = open_stack(0, NULL);
    rig.third.turn = write_anothers_source;
    CHECK_INT(lam_world_step(world), LAM_FAILED);
    CHECK_NEAR(lam_agent_drive(world, agent).steer, 0.25, 0);
}

static void write_then_sleep(lam_self *self) {
    react(self);
    lam_self_sleep(self, 1);
}

static void a_sleeping_layers_writes_last_until_it_wakes(void) {
    open_stack(0, NULL);
    rig.third.turn = write_then_sleep;
    reflex_on = true;
    rig_step(1);
    reflex_on = false;
    rig_step(9);
    CHECK_TEXT(winner(), "reflex");
    rig_step(1);
    CHECK_TEXT(winner(), "habit");
}

static lam_source pedal;
static lam_standing steering, pedalling;
static float peeked;

static void declare_controls(lam_builder *builder) {
    reflex = lam_builder_source(builder, LAM_SIGNAL_STEER, "reflex", 1);
    pedal = lam_builder_source(builder, LAM_SIGNAL_VELOCITY, "pedal", 1);
}

static void write_controls(lam_self *self) {
    steering = lam_self_write_float(self, reflex, 0.5f, reflex_write.priority);
    pedalling = lam_self_write_vec2(self, pedal, (lam_vec2){3e38f, reflex_value}, 0);
    lam_winner won;
    const float *value = lam_self_peek(self, LAM_SIGNAL_STEER, &won);
    peeked = value ? *value : 0;
    CHECK(!lam_self_peek(self, LAM_SIGNAL_AIM, &won) && !won.source);
}

static lam_archetype open_one_layer(void (*declare)(lam_builder *), void (*turn)(lam_self *)) {
    lam_world *world = rig_open((lam_world_def){0});
    rig.first = (rig_layer){declare, .turn = turn, .def = rig.first.def};
    const lam_source_def human = {"human", "steer", 5};
    const lam_archetype kind =
        lam_archetype_create(world, &(lam_archetype_def){"unit", .layers = {{"first", &rig.first}},
                                                         .sources = &human, 1});
    agent = rig_spawn(kind, 0, 0);
    return kind;
}

static void a_short_write_tells_how_it_stands_and_refuses_nan(void) {
    open_one_layer(declare_controls, write_controls);
    reflex_write = (lam_write){0};
    reflex_value = 3e38f;
    rig_step(1);
    CHECK(steering == LAM_STANDING_WINNING && pedalling == LAM_STANDING_WINNING && peeked == 0.5f);
    CHECK(lam_agent_drive(rig.world, agent).velocity.y == 3e38f);
    reflex_value = 2;
    steer_by_hand(-1, (lam_write){0});
    lam_signal_inhibit(rig.world, agent, LAM_SIGNAL_VELOCITY, "pedal", 0.1f);
    rig_step(1);
    CHECK(steering == LAM_STANDING_SUPPRESSED && pedalling == LAM_STANDING_INHIBITED &&
          peeked == -1);
    reflex_write.priority = 5;
    rig_step(1);
    CHECK(steering == LAM_STANDING_WINNING && pedalling == LAM_STANDING_WINNING && peeked == 0.5f);
    CHECK(lam_agent_drive(rig.world, agent).velocity.y == 2);
    reflex_value = NAN;
    lam_world_step(rig.world);
    CHECK_CONTAINS(rig.report.message, "NaN");
    CHECK(lam_agent_drive(rig.world, agent).velocity.y == 0);
}

static void declare_turns(lam_builder *builder) {
    habit = lam_builder_source(builder, LAM_SIGNAL_STEER, "habit", 2);
    twin = lam_builder_source(builder, LAM_SIGNAL_STEER, "twin", 1);
    lam_builder_take_turns(builder, habit);
    lam_builder_take_turns(builder, twin);
}

static void take_turns(lam_self *self) {
    lam_self_write_float(self, habit, 0.25f, 0);
    if (self->tick % 2 == 0) {
        lam_self_write_float(self, twin, 0.75f, 0);
    }
}

static void sources_that_take_turns_share_their_room_and_withdraw_each_other(void) {
    lam_archetype kind = open_one_layer(declare_turns, take_turns);
    for (uint32_t tick = 1; tick <= 4; tick++) {
        rig_step(1);
        CHECK_TEXT(winner(), tick % 2 == 0 ? "twin" : "habit");
        CHECK(lam_agent_drive(rig.world, agent).steer == (tick % 2 == 0 ? 0.75f : 0.25f));
    }
    const lam_agent_bytes shared = lam_archetype_bytes(rig.world, kind);
    CHECK_INT(shared.total, shared.core + shared.facts + shared.signals + shared.layers[0]);
    kind = open_one_layer(declare_habits, take_turns);
    CHECK(lam_archetype_bytes(rig.world, kind).signals > shared.signals);
}

static bool renewed[8];

static void renew_at_times(lam_self *self) {
    const float value = 0.25f;
    if (self->tick == 2 || self->tick == 6) {
        lam_self_write(self, habit,
                       &(lam_write){LAM_PAYLOAD(value), .hold = self->tick == 6 ? 9.0f : 0});
    } else if (self->tick != 4) {
        const float *last = lam_self_renew(self, habit);
        renewed[self->tick] = last && *last == value;
    }
}

static void only_a_write_that_has_just_run_its_course_is_renewed(void) {
    open_one_layer(declare_habits, renew_at_times);
    const char *const winners[] = {"nobody", "habit", "habit", "nobody",
                                   "nobody", "habit", "habit"};
    for (uint32_t tick = 1; tick <= LAM_COUNT(winners); tick++) {
        rig_step(1);
        CHECK_TEXT(winner(), winners[tick - 1]);
        CHECK_INT(renewed[tick], tick == 3);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(the_highest_source_suppresses_the_rest_and_ties_go_to_the_first_declared),
        TEST(steering_and_throttle_are_arbitrated_apart),
        TEST(a_write_can_inherit_a_priority),
        TEST(a_write_lives_until_its_writers_next_update),
        TEST(a_held_write_lives_for_its_stated_time),
        TEST(an_inhibited_source_is_silent_for_a_time_without_being_replaced),
        TEST(a_blend_is_the_weighted_mean_of_the_live_sources),
        TEST(with_no_source_readers_get_the_neutral_value),
        TEST(nan_from_the_game_is_refused_and_the_last_write_stands),
        TEST(nan_from_a_layer_is_reported_once_and_the_rest_carries_on),
        TEST(a_layer_cannot_write_the_source_of_another),
        TEST(a_sleeping_layers_writes_last_until_it_wakes),
        TEST(a_short_write_tells_how_it_stands_and_refuses_nan),
        TEST(sources_that_take_turns_share_their_room_and_withdraw_each_other),
        TEST(only_a_write_that_has_just_run_its_course_is_renewed),
    };
    return rig_run(cases, LAM_COUNT(cases));
}
