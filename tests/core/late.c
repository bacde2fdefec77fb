/* A layer that puts off the ends of its turns, and one that looks over many agents' states. */
#include "rig.h"

#include <lamina/core/signal.h>

enum {
    AGENTS = 50
};

static lam_source pace;
static lam_late_write writes[AGENTS + 20];
static uint32_t count;
static uint64_t winning;
static size_t size;
static void (*tamper)(void);

static void declare_pace(lam_builder *builder) {
    pace = lam_builder_source(builder, LAM_SIGNAL_VELOCITY, "pace", 0);
}

static void take_all_turns(lam_self *self) {
    for (count = 0; lam_self_next(self); count++) {
        const float place = (float)self->agent.index;
        writes[count] =
            (lam_late_write){lam_self_mark(self), (int32_t)self->agent.index, {place, -place}};
    }
    if (tamper) {
        tamper();
    }
    winning = lam_self_write_late(self, pace, writes, count, size);
}

/* A human's priority lies among the agents' own. */
static lam_world *open_walkers(float interval, bool has_human) {
    lam_world *world = rig_open((lam_world_def){0});
    rig.first.declare = declare_pace;
    rig.first.range = take_all_turns;
    size = sizeof(lam_vec2);
    tamper = NULL;
    const lam_archetype kind = lam_archetype_create(
        world, &(lam_archetype_def){
                   "walker", .layers = {{"first", &rig.first, interval}},
                   .sources = has_human ? &(lam_source_def){"human", "velocity", 20} : NULL,
                   .source_count = has_human});
    for (uint32_t i = 0; i < AGENTS; i++) {
        rig_spawn(kind, 0, 0);
    }
    return world;
}

static lam_agent agent_at(uint32_t index) {
    return lam_world_roster(rig.world).agents[index];
}

static void a_late_write_is_its_own_agents_and_lasts_until_its_next_turn(void) {
    for (uint32_t way = 0; way < 4; way++) {
        lam_world *world = open_walkers(way % 2 ? 0.5f : 0, false);
        lam_world_set_tracing(world, way >= 2);
        rig_step(7);
        CHECK_INT(count, way % 2 ? AGENTS / 5 : AGENTS);
        CHECK_INT(winning, ((uint64_t)1 << count) - 1);
        for (uint32_t i = 0; i < AGENTS; i++) {
            lam_vec2 velocity;
            const lam_winner winner =
                lam_signal_read(world, agent_at(i), LAM_SIGNAL_VELOCITY, LAM_PAYLOAD(velocity));
            CHECK_INT(winner.priority, i);
            CHECK(winner.source && velocity.x == (float)i && velocity.y == -(float)i);
        }
    }
}

static void it_tells_which_writes_are_suppressed_or_inhibited(void) {
    lam_world *world = open_walkers(0, true);
    const lam_vec2 stick = {1, 1};
    for (uint32_t i = 0; i < AGENTS; i += 40) {
        lam_signal_write(world, agent_at(i), LAM_SIGNAL_VELOCITY, "human",
                         &(lam_write){LAM_PAYLOAD(stick), .hold = 1});
    }
    const uint64_t all = ((uint64_t)1 << AGENTS) - 1;
    rig_step(1);
    CHECK_INT(winning, all - 1);

    world = open_walkers(0, false);
    CHECK_INT(lam_signal_inhibit(world, agent_at(3), LAM_SIGNAL_VELOCITY, "pace", 1), LAM_OK);
    rig_step(1);
    CHECK_INT(winning, all - (1 << 3));
}

static void spoil_a_value(void) {
    writes[5].value.y = NAN;
}

static void forge_a_turn(void) {
    writes[5].turn.id = AGENTS + 1;
}

static void leave_a_turn_null(void) {
    writes[5].turn.id = 0;
}

static void give_too_many(void) {
    count = LAM_COUNT(writes);
}

static void give_the_wrong_size(void) {
    size = sizeof(float);
}

static void a_bad_late_write_fails_the_layer_with_the_reason(void) {
    const struct {
        void (*tamper)(void);
        const char *reason;
        uint32_t failed;
    } cases[] = {
        {spoil_a_value, "'pace' wrote signal 'velocity'", 5},
        {forge_a_turn, "a turn that this update has not taken", AGENTS - 1},
        {leave_a_turn_null, "a turn that this update has not taken", AGENTS - 1},
        {give_too_many, "more than 64", AGENTS - 1},
        {give_the_wrong_size, "'pace' wrote signal 'velocity'", 0},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        lam_world *world = open_walkers(0, false);
        tamper = cases[i].tamper;
        lam_world_step(world);
        CHECK_INT(winning >> 5 & 1, 0);
        CHECK_CONTAINS(rig.report.message, cases[i].reason);
        CHECK_INT(lam_agent_layer_state(world, agent_at(cases[i].failed), "first"),
                  LAM_LAYER_FAILED);
    }
}

static void name_a_turn_of_the_next_tick(void) {
    writes[5].turn.id++;
}

static void a_late_write_for_an_agent_that_was_passed_over_is_refused(void) {
    lam_world *world = open_walkers(0.5f, false);
    rig_step(7);
    tamper = name_a_turn_of_the_next_tick;
    lam_world_step(world);
    CHECK_INT(winning, ((uint64_t)1 << count) - 1 - (1 << 5));
    CHECK_CONTAINS(rig.report.message, "a turn that this update has not taken");
}

static void write_from_nowhere(lam_self *self) {
    winning = lam_self_write_late(self, pace, NULL, 0, size);
    CHECK_INT(lam_self_next(self), true);
    winning |= lam_self_write_late(self, pace, NULL, 1, size);
}

static void null_late_writes_are_refused(void) {
    lam_world *world = open_walkers(0, false);
    rig.first.range = write_from_nowhere;
    lam_world_step(world);
    CHECK_INT(winning, 0);
    CHECK_CONTAINS(rig.report.message, "late writes were NULL");
}

static lam_glimpse in_update;

static void glimpse_in_update(lam_self *self) {
    lam_world_glimpse(self->world, &rig.first.def, &self->agent.index, 1, &in_update);
}

static void glimpses_are_the_views_of_running_layers(void) {
    lam_world *world = rig_open((lam_world_def){0});
    const lam_archetype kinds[] = {rig_archetype("both", "12"), rig_archetype("one", "1"),
                                   rig_archetype("other", "2")};
    uint32_t places[AGENTS + 1];
    for (uint32_t i = 0; i <= AGENTS; i++) {
        places[i] = i < AGENTS ? rig_spawn(kinds[i % 3], 0, 0).index : UINT32_MAX;
    }
    lam_agent_remove(world, agent_at(3));
    lam_agent_switch_layer(world, agent_at(4), "first", false);
    lam_glimpse glimpses[AGENTS + 1];
    lam_world_glimpse(world, &rig.first.def, places, AGENTS + 1, glimpses);
    for (uint32_t i = 0; i <= AGENTS; i++) {
        lam_view view = {0};
        const bool runs = i < AGENTS && i % 3 != 2 && i != 3 && i != 4;
        CHECK(!runs || lam_agent_view(world, agent_at(i), &rig.first.def, &view));
        CHECK(glimpses[i].plan == view.plan && glimpses[i].state == view.state);
        CHECK_INT(glimpses[i].state != NULL, runs);
    }
    rig.first.turn = glimpse_in_update;
    in_update = glimpses[0];
    rig_step(1);
    CHECK(!in_update.state);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_late_write_is_its_own_agents_and_lasts_until_its_next_turn),
        TEST(it_tells_which_writes_are_suppressed_or_inhibited),
        TEST(a_bad_late_write_fails_the_layer_with_the_reason),
        TEST(a_late_write_for_an_agent_that_was_passed_over_is_refused),
        TEST(null_late_writes_are_refused),
        TEST(glimpses_are_the_views_of_running_layers),
    };
    return rig_run(cases, LAM_COUNT(cases));
}
