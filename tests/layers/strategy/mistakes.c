/* Mistakes that would otherwise pass in silence: names that never match, and orders that go
 * nowhere. */
#include "squad.h"

#define STACK                                                                                      \
    "behavior: {chase: {do: pursue, requested: true}, shoot: {do: act, requested: true}}\n"        \
    "motion: walker\n"

#define LEADER                                                                                     \
    "strategy:\n"                                                                                  \
    "  roles: [leader]\n"                                                                          \
    "  tokens: {shooter: 1}\n"                                                                     \
    "  machine: {publish: phase, states: {hunt: {do: {order: chase, point: [9, 9]}}}}\n"

/* A member whose machine leaves its first state as the text says. */
#define LEAVES(trigger)                                                                            \
    "tactics:\n"                                                                                   \
    "  machine:\n"                                                                                 \
    "    publish: mode\n"                                                                          \
    "    states:\n"                                                                                \
    "      calm: {transitions: {" trigger ", to: busy}}\n"                                         \
    "      busy: obey\n" STACK

#define ROVER(entry)                                                                               \
    "tactics: {do: obey}\nbehavior: {" entry ": {do: wander, requested: true}}\nmotion: walker\n"

/* The two must give just one warning or fault, with that part in it; or with NULL, none. */
static void check_pair(const char *group, const char *member, const char *part) {
    camp place;
    camp_open(&place);
    camp_try_load(&place, "squad", group);
    camp_try_load(&place, "soldier", member);
    if (part) {
        CHECK_CONTAINS(place.complaints, part);
        CHECK(strchr(place.complaints, '\n') == strrchr(place.complaints, '\n'));
        place.complaints[0] = '\0';
    }
    camp_close(&place);
}

static void a_name_that_the_archetype_itself_never_gives_is_warned_of_at_its_place(void) {
    check_pair(LEADER, LEAVES("when: mode == 'clam'"),
               "soldier.yaml:5:42: 'mode' is never 'clam'; did you mean 'calm'?");
    check_pair(LEADER, LEAVES("when: ('asleep') != mode"), "'mode' is never 'asleep'\n");
    check_pair(LEADER, LEAVES("when: behavior.move == 'chsae'"), "no entry 'chsae'; did you");
    check_pair(LEADER, LEAVES("when: tactics.request == 'dance'"), "no entry 'dance'");
    check_pair(LEADER, LEAVES("on: finished.shot"), "no entry 'shot'; did you mean 'shoot'?");
    check_pair(LEADER,
               "tactics: {utility: {publish: urge, options: {rest: {weight: urge == 'rset'}}}}\n",
               "'urge' is never 'rset'; did you mean 'rest'?");
    check_pair(LEADER, LEAVES("when: mode == 'busy' or mode == '' or behavior.act == 'shoot'"),
               NULL);
}

static void a_members_slip_in_a_name_of_its_groups_is_warned_of(void) {
    check_pair(LEADER, LEAVES("when: order.name == 'chsae'"),
               "no group gives the order 'chsae'; did you mean 'chase'?");
    check_pair(LEADER, LEAVES("on: order.chsae"), "no group gives the order 'chsae'");
    check_pair(LEADER, LEAVES("on: order.withdrawen"), "did you mean 'withdrawn'?");
    check_pair(LEADER, LEAVES("when: role == 'laeder'"), "no group has the role 'laeder'");
    check_pair(LEADER, LEAVES("on: role.laeder"), "did you mean 'leader'?");
    check_pair(LEADER, LEAVES("when: group.phase == 'hnt'"), "'group.phase' is never 'hnt'");
    check_pair(LEADER, "tactics: {tree: {token: shoter, do: obey}}\n" STACK,
               "no group lists the token 'shoter'; did you mean 'shooter'?");
    check_pair(LEADER, "tactics: {report: dnoe}\n", "report 'dnoe'; did you mean 'done'?");
}

static void a_groups_slip_is_warned_of_as_its_members_load(void) {
    check_pair(
        "strategy: {order: chsae, point: [1, 1]}\n", "tactics: {do: obey}\n" STACK,
        "no member obeys the order 'chsae', which archetype 'squad' names; is that 'chase'?");
    check_pair("perception: {theif: {sense: reports}}\n",
               "perception: {thief: {tag: prey, share: group}}\n", "shares the percept 'theif'");
    check_pair("strategy: {machine: {states: {a: {transitions: {on: report.refsed, to: a}}}}}\n",
               "tactics: true\n", "nothing makes the report 'refsed'; did you mean 'refused'?");
    check_pair("strategy: {roles: {point: {when: role == 'piont'}}}\n", "motion: walker\n",
               "no group has the role 'piont'");
}

static void names_that_the_game_or_another_archetype_may_give_pass(void) {
    check_pair(LEADER, LEAVES("when: order.name == 'retreat' or role == 'medic'"), NULL);
    check_pair(LEADER, "tactics: {tree: {token: door, do: {report: spotted}}}\n", NULL);
    check_pair("strategy: {together: [{order: shoot}, {order: shout}]}\n",
               "tactics: {do: obey}\n" STACK, NULL);
}

static void renaming_an_order_on_both_sides_in_one_reload_is_no_slip(void) {
    camp place;
    camp_open(&place);
    camp_load(&place, "squad", "strategy: {order: shoot}\n");
    camp_load(&place, "soldier", "tactics: {do: obey}\n" STACK);
    const lam_file edited = {"squad.yaml", "strategy: {order: shout}\n"};
    REQUIRE(lam_data_hold(place.data, &edited, NULL) == LAM_OK);
    camp_edit(&place, "soldier",
              "tactics: {do: obey}\nbehavior: {shout: {do: act, requested: true}}\n");
    camp_close(&place);
}

static void an_order_that_a_reload_renames_is_replaced_in_the_next_tick(void) {
    squad team;
    squad_open(&team, 0, "strategy: {interval: 1, order: roam}\n");
    camp_load(&team.place, "rover", ROVER("roam"));
    squad_enlist(&team, "rover");
    CHECK_TEXT(squad_doing(&team, 3 * SECOND / 2), "roam");
    const lam_file edited = {"squad.yaml", "strategy: {interval: 1, order: drift}\n"};
    REQUIRE(lam_data_hold(team.place.data, &edited, NULL) == LAM_OK);
    camp_edit(&team.place, "rover", ROVER("drift"));
    CHECK_TEXT(squad_doing(&team, 1), "drift");
    camp_close(&team.place);
}

static void an_entry_below_one_that_never_yields_is_warned_of(void) {
    const char *const group = "strategy: true\n";
    check_pair(group, "behavior: {idle: wander, halt: stop}\nmotion: walker\n",
               "soldier.yaml:1:26: entry 'halt' never runs, as 'idle' above it");
    check_pair(group, "behavior: {idle: wander, wave: act}\nmotion: walker\n", NULL);
    check_pair(group, "behavior: {idle: {do: wander, when: true}, halt: stop}\nmotion: walker\n",
               NULL);
    check_pair(group, "behavior: {idle: {do: wander, timeout: 1}, halt: stop}\nmotion: walker\n",
               NULL);
}

#define STATE(keys) "{machine: {states: {only: {" keys "}}}}\n"

static void a_task_that_does_nothing_in_one_turn_is_warned_of_where_it_gets_one(void) {
    check_pair(LEADER, "tactics: " STATE("enter: shoot") STACK, "give it a `linger`");
    check_pair(LEADER, "tactics: " STATE("exit: [obey]") STACK, "would never run");
    check_pair(LEADER, "tactics: {tree: {test: shoot}}\n" STACK, "would never run");
    check_pair("strategy: " STATE("enter: {order: chase}"), "motion: walker\n", "be withdrawn");
    check_pair(LEADER, "tactics: " STATE("enter: {request: shoot, linger: 1}, do: shoot") STACK,
               NULL);
}

static void constants_out_of_range_are_refused(void) {
    camp_refuses("strategy: {order: chase, urgency: 5}\n", "'urgency' must be from 0 to 1");
    camp_refuses("strategy: {tokens: {shooter: -1}}\n", "at least 0");
}

#define GUNNER                                                                                     \
    "perception: {foe: {tag: prey}}\n"                                                             \
    "behavior: {shoot: {do: fire, target: foe}}\n"                                                 \
    "motion: walker\n"

static void a_trait_outside_the_range_of_the_layer_that_reads_it_is_refused_once(void) {
    camp place;
    camp_open(&place);
    camp_try_load(&place, "gunner", "traits: {skill: 30}\n" GUNNER);
    CHECK_TEXT(lam_data_faults(place.data),
               "gunner.yaml:1:10: the trait 'skill' is 30, but must be from 0 to 1\n");
    place.complaints[0] = '\0';
    camp_close(&place);
    camp_refuses("traits: {reaction: -1}\n" GUNNER, "'reaction' is -1, but must be at least 0");
    camp_refuses(
        "traits: {speed: -2}\ntactics: {moods: {values: {fear: {shifts: {speed: 1}}}}}\n" GUNNER,
        "'speed' is -2");
}

static void a_whole_percept_in_a_condition_is_offered_its_parts(void) {
    camp_refuses("tactics: {check: foe < 3}\n" GUNNER,
                 "'foe' has parts; name one, such as 'foe.visible' or 'foe.distance'");
}

static void orders_that_nothing_acts_on_get_one_warning_for_the_archetype_and_version(void) {
    squad team;
    squad_open(&team, 0, "strategy: {order: roam}\n");
    camp_load(&team.place, "dreamer", "tactics: {wait: 9}\n");
    camp_load(&team.place, "puppet", "tactics: true\n");
    camp_load(&team.place, "reader",
              "tactics: {wait: 9}\nbehavior: {go: {when: order.name, do: act}}\n");
    const char *const members[] = {"puppet", "reader", "soldier", "dreamer", "dreamer"};
    for (uint32_t i = 0; i < LAM_COUNT(members); i++) {
        squad_enlist(&team, members[i]);
    }
    for (uint32_t version = 0; version < 2; version++) {
        camp_run(&team.place, SECOND);
        CHECK_TEXT(
            team.place.complaints,
            "agent 4 (dreamer), tactics: its group gives it orders, but nothing acts on them, "
            "so they will never end; add the task `obey`, or a condition on `order.name`\n");
        team.place.complaints[0] = '\0';
        camp_edit(&team.place, "squad", "strategy: {order: hold}\n");
    }
    camp_close(&team.place);
}

static lam_status load_pair(void *user, const char *path, lam_writer *bytes, lam_error *error) {
    (void)user;
    (void)error;
    lam_write_text(bytes, "%s",
                   strcmp(path, "squad.yaml") == 0 ? "name: squad\n" LEADER
                                                   : "name: soldier\n" LEAVES("on: role.laeder"));
    return LAM_OK;
}

static void a_check_compares_a_member_with_the_groups_beside_it(void) {
    lam_draft draft = {.loader = {load_pair}};
    const char *const groups[] = {"squad.yaml"};
    lam_data_check(&draft, &(lam_data_check_def){"soldier.yaml", .without_names = true,
                                                 .groups = groups, .group_count = 1});
    REQUIRE(draft.fault_count == 1);
    CHECK_CONTAINS(draft.faults[0].message, "no group has the role 'laeder'");
    lam_draft_release(&draft);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_name_that_the_archetype_itself_never_gives_is_warned_of_at_its_place),
        TEST(a_members_slip_in_a_name_of_its_groups_is_warned_of),
        TEST(a_groups_slip_is_warned_of_as_its_members_load),
        TEST(names_that_the_game_or_another_archetype_may_give_pass),
        TEST(renaming_an_order_on_both_sides_in_one_reload_is_no_slip),
        TEST(a_task_that_does_nothing_in_one_turn_is_warned_of_where_it_gets_one),
        TEST(an_order_that_a_reload_renames_is_replaced_in_the_next_tick),
        TEST(an_entry_below_one_that_never_yields_is_warned_of),
        TEST(a_trait_outside_the_range_of_the_layer_that_reads_it_is_refused_once),
        TEST(a_whole_percept_in_a_condition_is_offered_its_parts),
        TEST(constants_out_of_range_are_refused),
        TEST(orders_that_nothing_acts_on_get_one_warning_for_the_archetype_and_version),
        TEST(a_check_compares_a_member_with_the_groups_beside_it),
    };
    return test_run(cases, LAM_COUNT(cases));
}
