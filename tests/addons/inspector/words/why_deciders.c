/* Causes that lead through deciders, and from one agent to another. */
#include "stage.h"

#include <lamina/base/number.h>

#include <string.h>

static const lam_vec2 origin = {0, 0};

/* ---- Deciders ---- */

static lam_agent cast_thinker(stage *scene, const char *tactics) {
    char yaml[2000];
    lam_format(yaml, sizeof yaml,
               "name: deer\ntraits: {health: 1, fuel: 1}\n"
               "perception: {wolf: {tag: wolf, range: 20, remember: 0.05, events: true}}\n"
               "tactics: %s\n"
               "behavior:\n"
               "  - {name: run, do: go, point: [-9, 0], requested: true}\n"
               "  - {name: graze, do: go, point: [0, 9], requested: true}\n"
               "motion: walker\n",
               tactics);
    return stage_cast(scene, yaml, &origin);
}

/* Each runs from a wolf while it knows of one, and else grazes. */
static const struct {
    const char *tactics;
    const char *choice;
    bool tells_of_loss;
} techniques[] = {
    {"{machine: {states: {calm: {do: graze, transitions: {when: wolf.known, to: flee}},"
     " flee: {do: run, transitions: {when: not wolf.known, to: calm}}}}}",
     "← entered flee", true},
    {"{machine: {states: {calm: {do: graze, transitions: {on: noticed.wolf, to: flee}},"
     " flee: {do: run, transitions: {on: lost.wolf, to: calm}}}}}",
     "← entered flee", true},
    {"{tree: {reactive_selector: [{name: flee, when: wolf.known, do: run}, graze]}}",
     "← chose flee", true},
    {"{utility: {options: {flee: {when: wolf.known, do: run}, eat: {weight: 0.3, do: graze}}}}",
     "← chose flee (score 1)", true},
    {"{decision_tree: {default: graze, branches: [{when: wolf.known, do: run}]}}",
     "← decided on run", true},
    {"{rules: {flee: {when: wolf.known, while: wolf.known, do: run},"
     " eat: {when: not wolf.known, while: not wolf.known, do: graze}}}",
     "← fired flee", true},
    {"{fuzzy_machine: {states: {flee: {degree: wolf.known, do: run},"
     " eat: {degree: 1 - wolf.known, do: graze}}}}",
     "← entered flee (degree 1)", true},
    {"{moods: {values: {fear: {causes: [{on: noticed.wolf, add: 1}], override: {at: 0.8, do: "
     "run}}},"
     " do: graze}}",
     "← gave way to fear (mood 1) at tick 11\n← felt fear (change 1)"},
    {"{facts: {hidden: 0}, planner: {state: {safe: hidden or not wolf.known},"
     " goals: {survive: safe}, actions: {hide: {gives: safe, do: run}}}}",
     "← planned survive"},
    {"{network: {tasks: {live: [{name: flee, when: wolf.known, steps: bolt}]},"
     " actions: {bolt: {do: run}}}}",
     "← began bolt at tick 11\n← planned live.flee\n"},
    {"{script: [{until: wolf.known}, run]}", "← run\n"},
    {"{personality: {actions: {flee: run, eat: graze}, situations: {scared: {when: wolf.known,"
     " weights: {flee: 1}}, calm: {weights: {eat: 1}}}, every: 0.01}}",
     "← picked flee"},
    /* Nested, and through a variable. */
    {"{facts: {scared: 0}, together: [{rules: {spot: {when: wolf.known, set: {scared: 1}}}},"
     " {machine: {states: {calm: {do: graze, transitions: {when: scared, to: flee}},"
     " flee: {do: {tree: {selector: [{name: bolt, do: run}, graze]}}}}}}]}",
     "← chose bolt at tick 11\n← entered flee\n← fired spot\n"},
};

static void every_technique_leads_back_to_the_sighting(void) {
    for (uint32_t i = 0; i < LAM_COUNT(techniques); i++) {
        stage scene = stage_open();
        const lam_agent deer = cast_thinker(&scene, techniques[i].tactics);
        stage_run(&scene, 10);
        const lam_agent wolf = stage_place(&scene, "wolf", (lam_body){{6, 0}});
        stage_run(&scene, 20);
        CHECK_CONTAINS(stage_why(&scene, deer), techniques[i].choice);
        CHECK_CONTAINS(stage_why(&scene, deer), " 6 m away\n← seen at tick 11\n");
        lam_agent_remove(scene.world, wolf);
        stage_run(&scene, 20);
        if (techniques[i].tells_of_loss) {
            CHECK_CONTAINS(stage_why(&scene, deer), "← graze\n");
            CHECK_CONTAINS(stage_why(&scene, deer), "← lost track of wolf 2");
        }
        stage_close(&scene);
    }
}

static void tasks_side_by_side_keep_their_own_causes(void) {
    /* The alarm is decided on between the sighting and the running. */
    const char *const tactics[] = {
        "{machine: {regions: {"
        "legs: {states: {calm: {transitions: {when: wolf.known, to: flee}}, flee: {do: [{wait: "
        "0.2}, run]}}},"
        "ears: {states: {down: {transitions: {when: alarm > 0, to: up}}, up: {}}}}}}",
        "{rules: {flee: {when: wolf.known, do: [{wait: 0.2}, run]}, up: {when: alarm > 0, do: "
        "{wait: 9}}}}",
        "{fuzzy_machine: {states: {flee: {degree: wolf.known, do: [{wait: 0.2}, run]},"
        " up: {degree: alarm, do: {wait: 9}}}}}",
        "{tree: {parallel: ["
        "{reactive_selector: [{name: flee, when: wolf.known, sequence: [{wait: 0.2}, run]}, {wait: "
        "9}]},"
        "{reactive_selector: [{name: up, when: alarm > 0, wait: 9}, {wait: 9}]}]}}",
        "{together: ["
        "{machine: {states: {calm: {transitions: {when: wolf.known, to: flee}}, flee: {do: [{wait: "
        "0.2}, run]}}}},"
        "{machine: {states: {down: {transitions: {when: alarm > 0, to: up}}, up: {}}}}]}",
    };
    for (uint32_t i = 0; i < LAM_COUNT(tactics); i++) {
        stage scene = stage_open();
        const lam_agent deer = cast_thinker(&scene, tactics[i]);
        stage_run(&scene, 2);
        stage_place(&scene, "wolf", (lam_body){{6, 0}});
        stage_run(&scene, 4);
        stage_set(&scene, deer, "alarm", 1);
        stage_run(&scene, 20);
        CHECK_CONTAINS(stage_why(&scene, deer), "← seen at tick 3\n");
        CHECK(!strstr(stage_why(&scene, deer), "alarm"));
        stage_close(&scene);
    }
}

static void a_round_of_timers_is_told_once(void) {
    stage scene = stage_open();
    const lam_agent deer = cast_thinker(
        &scene, "{machine: {states: {east: {do: run, transitions: {after: 0.5, to: north}},"
                " north: {do: graze, transitions: {after: 0.5, to: east}}}}}");
    stage_run(&scene, 610);
    CHECK_TEXT(stage_why(&scene, deer), "moving toward (-9, 0) and turning left\n← run\n"
                                        "← entered east, after 0.5 s, at tick 601\n"
                                        "← before that, entered north, after 0.5 s, at tick 571\n"
                                        "← (and so on, round the same loop)\n");
    stage_close(&scene);
}

/* ---- Across agents ---- */

static void an_order_leads_through_a_report_to_a_sighting(void) {
    const char *const triggers[] = {"on: report.seen", "when: foe.known", "when: totals.wary > 0"};
    const char *const middles[] = {
        "← scout 2 reported seen at tick 11\n← scout 2 fired spot\n",
        "← squad 1 was told of wolf 4 at tick 12\n",
        "← squad 1's totals.wary came to 1\n",
    };
    for (uint32_t i = 0; i < LAM_COUNT(triggers); i++) {
        stage scene = stage_open();
        char yaml[600];
        lam_format(yaml, sizeof yaml,
                   "name: squad\nperception: {foe: {sense: reports}}\n"
                   "strategy:\n  totals: {wary: foe.known}\n"
                   "  machine: {states: {watch: {transitions: {%s, to: assault}},"
                   " assault: {do: {order: advance, point: [9, 0], keep: true}}}}\n",
                   triggers[i]);
        const lam_agent squad = stage_cast(&scene, yaml, NULL);
        const lam_agent scout =
            stage_cast(&scene,
                       "name: scout\nperception: {foe: {tag: wolf, range: 10, share: group}}\n"
                       "tactics: {rules: {spot: {when: foe.visible, do: {report: seen}}}}\n",
                       &(lam_vec2){20, 0});
        const lam_agent soldier =
            stage_cast(&scene,
                       "name: soldier\ntactics: {do: obey}\n"
                       "behavior: [{name: advance, do: go, requested: true}]\nmotion: walker\n",
                       &origin);
        lam_agent_join(scene.world, scout, squad);
        lam_agent_join(scene.world, soldier, squad);
        stage_run(&scene, 10);
        CHECK_TEXT(stage_why(&scene, squad),
                   "giving no orders\n← its strategy layer is running watch\n");
        stage_place(&scene, "wolf", (lam_body){{26, 0}});
        stage_run(&scene, 5);
        CHECK_CONTAINS(stage_why(&scene, soldier),
                       "moving toward (9, 0)\n← advance\n← squad 1 ordered advance");
        CHECK_CONTAINS(stage_why(&scene, soldier), "\n← squad 1 entered assault");
        CHECK_CONTAINS(stage_why(&scene, soldier), middles[i]);
        CHECK_CONTAINS(stage_why(&scene, scout),
                       "under the order advance\n← squad 1 ordered advance");
        CHECK_CONTAINS(stage_why(&scene, soldier), "← scout 2 saw wolf 4 at tick 11\n");
        CHECK_CONTAINS(stage_why(&scene, squad),
                       "ordering scout 2 and soldier 3 to advance\n← entered assault");
        stage_close(&scene);
    }
}

static void a_marcher_moves_for_its_squads_reason(void) {
    stage scene = stage_open();
    const lam_agent squad = stage_cast(&scene,
                                       "name: squad\nmotion: {formation: line}\n"
                                       "strategy: {facts: {camp: [60, 0]}, machine: {states: "
                                       "{rest: {transitions: {when: alarm > 0, to: leave}},"
                                       " leave: {do: {march_to: camp}}}}}\n",
                                       NULL);
    const lam_agent soldier =
        stage_cast(&scene, "name: soldier\nmotion: {marches: true}\n", &origin);
    lam_agent_join(scene.world, soldier, squad);
    stage_run(&scene, 2);
    stage_set(&scene, squad, "alarm", 1);
    stage_run(&scene, 30);
    CHECK_CONTAINS(stage_why(&scene, soldier), "← squad 1 marched to camp at tick 3\n"
                                               "← squad 1 entered leave, as alarm > 0\n"
                                               "← the game set squad 1's alarm to 1 at tick 2\n");
    CHECK_CONTAINS(stage_why(&scene, squad), "marching toward (60, 0)\n← marched to camp");
    stage_close(&scene);
}

int main(void) {
    const test_case cases[] = {
        TEST(every_technique_leads_back_to_the_sighting),
        TEST(tasks_side_by_side_keep_their_own_causes),
        TEST(a_round_of_timers_is_told_once),
        TEST(an_order_leads_through_a_report_to_a_sighting),
        TEST(a_marcher_moves_for_its_squads_reason),
    };
    return test_run(cases, LAM_COUNT(cases));
}
