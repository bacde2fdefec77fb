/* Each case stages a cause, and reads the words. */
#include "stage.h"

#include <lamina/base/number.h>

#include <string.h>

static const lam_vec2 origin = {0, 0};

/* ---- Behavior, motion and perception ---- */

static const char pilot[] =
    "name: ship\n"
    "sources: {human: {signals: steer throttle, priority: 50}}\n"
    "perception:\n"
    "  threat: {tag: rock, rank: soonest, range: 50}\n"
    "behavior:\n"
    "  - {name: evade, when: threat.known and threat.impact < 1, do: flee,\n"
    "     target: threat, priority: 60}\n"
    "  - {name: hunt, do: seek, point: [0, -30]}\n"
    "motion: thruster\n";

static void a_reflex_leads_back_to_its_sighting(void) {
    stage scene = stage_open();
    const lam_agent ship = stage_cast(&scene, pilot, &origin);
    stage_run(&scene, 1030);
    CHECK_CONTAINS(stage_why(&scene, ship), "turning right");
    CHECK_CONTAINS(stage_why(&scene, ship), "← hunt, which has no condition, since tick 1\n");
    stage_place(&scene, "rock", (lam_body){{0, -9}, {0, 10}});
    stage_run(&scene, 3);
    CHECK_TEXT(stage_why(&scene, ship), "turning left\n"
                                        "← evade (suppresses hunt), as threat.impact < 1\n"
                                        "← rock 2 will hit in 0.8 s\n"
                                        "← seen at tick 1,031\n");
    scene.inspected.y_up = false;
    CHECK_CONTAINS(stage_why(&scene, ship), "turning right\n");
    stage_close(&scene);
}

static void a_human_is_a_cause_and_can_be_outranked(void) {
    stage scene = stage_open();
    const lam_agent ship = stage_cast(&scene, pilot, &origin);
    const float full = 1;
    stage_run(&scene, 2);
    lam_signal_write(scene.world, ship, LAM_SIGNAL_STEER, "human", &(lam_write){LAM_PAYLOAD(full)});
    lam_signal_write(scene.world, ship, LAM_SIGNAL_THROTTLE, "human",
                     &(lam_write){LAM_PAYLOAD(full)});
    stage_run(&scene, 2);
    CHECK_CONTAINS(stage_why(&scene, ship),
                   "turning left and accelerating\n"
                   "← human (suppresses hunt), which the game has written since tick 2\n");
    CHECK_CONTAINS(stage_why_not(&scene, ship, "hunt"),
                   "but human outranks it for the signal steer");
    stage_place(&scene, "rock", (lam_body){{0, -9}, {0, 10}});
    stage_run(&scene, 2);
    CHECK_CONTAINS(stage_why(&scene, ship), "← evade (suppresses hunt, human)");
    stage_close(&scene);
}

static void a_shot_is_a_deed_and_a_removed_target_keeps_its_name(void) {
    stage scene = stage_open();
    const lam_agent turret = stage_cast(&scene,
                                        "name: turret\n"
                                        "perception: {foe: {tag: wolf, range: 20}}\n"
                                        "behavior: [{name: shoot, do: fire, target: foe}]\n",
                                        &origin);
    const lam_agent wolf = stage_place(&scene, "wolf", (lam_body){{6, 0}});
    lam_act act;
    for (uint32_t i = 0; i < 100 && !lam_world_next_act(scene.world, &act); i++) {
        stage_run(&scene, 1);
    }
    CHECK_TEXT(stage_why(&scene, turret), "doing the act fire at wolf 2\n← shoot\n"
                                          "← wolf 2 is 6 m away\n← seen at tick 1\n");
    lam_agent_remove(scene.world, wolf);
    CHECK_CONTAINS(stage_why(&scene, turret), "← wolf 2 is 6 m away\n");
    stage_close(&scene);
}

static void a_sound_leads_to_whoever_made_it(void) {
    stage scene = stage_open();
    const lam_agent guard = stage_cast(&scene,
                                       "name: guard\n"
                                       "perception: {noise: {sense: hearing, remember: 5}}\n"
                                       "behavior: [{name: look, do: go, target: noise}]\n"
                                       "motion: walker\n",
                                       &origin);
    const lam_agent thief = stage_place(&scene, "thief", (lam_body){{4, 0}});
    const lam_sound step = {lam_world_name(scene.world, "step"), thief, {4, 0}, 1, 20};
    stage_run(&scene, 5);
    lam_bus_post(scene.world, &(lam_post){LAM_TOPIC_SOUND, lam_to_area(step.position, step.range),
                                          LAM_PAYLOAD(step), .sender = thief});
    stage_run(&scene, 1);
    CHECK_CONTAINS(stage_why(&scene, guard),
                   "← heard at tick 6\n← thief 2 made the sound step at tick 5\n");
    stage_close(&scene);
}

static void the_cause_is_the_clause_that_tipped_the_condition(void) {
    /* The fuel is always the newest, and is never the reason. */
    const char *const conditions[] = {"fuel > 0 and health < 0.25", "health < 0.25 or fuel < 0",
                                      "not (fuel <= 0 or health >= 0.25)", "fuel > 0 and hurt"};
    for (uint32_t i = 0; i < LAM_COUNT(conditions); i++) {
        stage scene = stage_open();
        char yaml[400];
        lam_format(yaml, sizeof yaml,
                   "name: deer\ntraits: {health: 1}\n"
                   "perception: {values: {hurt: {expression: health < 0.25}}}\n"
                   "behavior: [{name: limp, when: '%s', do: go, point: [9, 0]}]\nmotion: walker\n",
                   conditions[i]);
        const lam_agent deer = stage_cast(&scene, yaml, &origin);
        for (uint32_t tick = 0; tick < 20; tick++) {
            stage_set(&scene, deer, "health", tick < 10 ? 1 : 0.2f);
            stage_set(&scene, deer, "fuel", 100 - (float)tick);
            stage_run(&scene, 1);
        }
        CHECK_CONTAINS(stage_why(&scene, deer), "← the game set health to 0.2 at tick 10\n");
        stage_close(&scene);
    }
}

static void an_agent_that_has_arrived_is_told_as_such(void) {
    stage scene = stage_open();
    const lam_agent dog = stage_cast(
        &scene, "name: dog\nbehavior: [{name: heel, do: go, point: [0, 0]}]\nmotion: walker\n",
        &origin);
    stage_run(&scene, 3);
    CHECK_CONTAINS(stage_why(&scene, dog), "not heel: it succeeded, and begins again");
    stage_close(&scene);
}

static void idleness_and_stopped_layers_get_a_true_answer(void) {
    stage scene = stage_open();
    const lam_agent deer =
        stage_cast(&scene,
                   "name: deer\ntraits: {health: 0.8, fuel: 1}\n"
                   "perception: {values: {range: {expression: 1 / fuel}}}\n"
                   "behavior: [{name: limp, when: health < 0.25, do: go, point: [9, 0]}]\n"
                   "motion: walker\n",
                   &origin);
    const lam_agent rock = stage_place(&scene, "rock", (lam_body){{5, 5}});
    stage_run(&scene, 2);
    CHECK_TEXT(stage_why(&scene, deer),
               "doing nothing\n← not limp: health < 0.25 is false: health is 0.8\n");
    CHECK_TEXT(stage_why(&scene, rock),
               "doing nothing\n← it has no layers, so only the game moves it\n");
    CHECK_TEXT(stage_why(&scene, (lam_agent){0}), "there is no such agent\n");
    stage_set(&scene, deer, "health", 0.1f);
    stage_set(&scene, deer, "fuel", 0);
    lam_agent_switch_layer(scene.world, deer, "motion", false);
    stage_run(&scene, 2);
    CHECK_CONTAINS(stage_why(&scene, deer),
                   "wanting to move toward (9, 0)\n← limp, as health < 0.25\n");
    CHECK_CONTAINS(stage_why(&scene, deer), "\nits motion layer is switched off\n");
    CHECK_CONTAINS(stage_why(&scene, deer),
                   "\nits perception layer has failed: value 'range' came");
    lam_agent_switch_layer(scene.world, deer, "motion", true);
    lam_world_set_tracing(scene.world, false);
    stage_run(&scene, 2);
    CHECK_CONTAINS(stage_why(&scene, deer),
                   "← limp\n← (no causes are known while tracing is off)\n");
    stage_close(&scene);
}

static void being_stuck_leads_to_the_goal(void) {
    stage scene = stage_open();
    const lam_agent deer = stage_cast(
        &scene, "name: deer\nbehavior: [{name: roam, do: seek, point: [9, 0]}]\nmotion: walker\n",
        &origin);
    const lam_fact stuck = lam_fact_find(scene.world, "stuck");
    for (uint32_t i = 0; i < 600 && !lam_fact_get_bool(scene.world, deer, stuck); i++) {
        lam_agent_set_body(scene.world, deer, &(lam_body){.radius = 0.5f});
        stage_run(&scene, 1);
    }
    CHECK_CONTAINS(stage_why(&scene, deer), "stuck\n← got stuck in roam (distance 9 m)");
    stage_close(&scene);
}

static void a_trigger_and_a_map_are_causes(void) {
    stage scene = stage_open();
    const lam_body_feed wolves = {.tags = "wolf", .mark = {.strength = 1, .radius = 5}};
    REQUIRE(lam_location_add_map(scene.world, &(lam_map_def){.name = "danger",
                                                             .influence = {.origin = {-20, -20},
                                                                           .size = {40, 40},
                                                                           .cell_size = 1},
                                                             .bodies = &wolves,
                                                             .body_count = 1}) != NULL);
    const lam_agent spider =
        stage_cast(&scene,
                   "name: spider\n"
                   "location: {triggers: {web: {center: [3, 0], size: [2, 2], tags: fly}}, peril: "
                   "{map: danger}}\n"
                   "tactics: {machine: {states: {lurk: {transitions: {on: entered.web, to: hunt}}, "
                   "hunt: {do: pounce}}}}\n"
                   "behavior:\n"
                   "  - {name: hide, when: peril > 0.5, do: go, point: [-9, 0]}\n"
                   "  - {name: pounce, do: go, point: [3, 0], requested: true}\n"
                   "motion: walker\n",
                   &origin);
    stage_run(&scene, 2);
    stage_place(&scene, "fly", (lam_body){{3, 0}});
    stage_run(&scene, 3);
    CHECK_CONTAINS(stage_why(&scene, spider),
                   "← pounce\n← entered hunt at tick 3\n← fly 2 entered web at tick 3\n");
    stage_place(&scene, "wolf", (lam_body){{0, 2}});
    stage_run(&scene, 30);
    CHECK_CONTAINS(stage_why(&scene, spider),
                   "← hide (suppresses pounce), as peril > 0.5\n← peril came to 1");
    stage_close(&scene);
}

static void a_detour_is_told_with_its_goal(void) {
    stage scene = stage_open();
    lam_terrain *map = lam_terrain_create(&(lam_terrain_def){20, 12}, NULL);
    lam_terrain_fill_rectangle(map, (lam_vec2){6, 0}, (lam_vec2){7, 7}, LAM_TERRAIN_BLOCKED, NULL);
    REQUIRE(lam_navigation_add(scene.world, &(lam_navigation_def){.terrain = map}) == LAM_OK);
    const lam_agent walker =
        stage_cast(&scene,
                   "name: walker\nbehavior: [{name: visit, do: go, point: [9, 1]}]\n"
                   "motion: {model: walker, navigate: path}\n",
                   &(lam_vec2){3, 1});
    const lam_agent east =
        stage_cast(&scene,
                   "name: east\nbehavior: [{name: cross, do: go, point: [18, 10]}]\n"
                   "motion: {model: walker, avoid: crowd}\n",
                   &(lam_vec2){10, 10});
    stage_cast(&scene,
               "name: west\nbehavior: [{name: cross, do: go, point: [1, 10]}]\n"
               "motion: {model: walker, avoid: crowd}\n",
               &(lam_vec2){11.05f, 10});
    stage_run(&scene, 5);
    CHECK_CONTAINS(stage_why(&scene, walker), "← took a way round obstacles at tick 1\n← visit");
    CHECK_CONTAINS(stage_why(&scene, east), "← gave way in the crowd");
    CHECK_CONTAINS(stage_why(&scene, east), "\n← cross");
    stage_close(&scene);
}

static void an_animations_cue_leads_to_the_gesture(void) {
    stage scene = stage_open();
    const lam_agent knight = stage_cast(
        &scene,
        "name: knight\n"
        "tactics: {machine: {states: {ready: {transitions: {on: cue.whoosh, to: follow}}, follow: "
        "{do: lunge}}}}\n"
        "behavior:\n"
        "  - {name: slash, when: alarm > 0, do: play, until: end}\n"
        "  - {name: lunge, do: go, point: [3, 0], requested: true}\n"
        "motion: walker\n"
        "animation:\n"
        "  clips: {idle: 1, slash: {durations: [0.1, 0.5], once: true, marks: {whoosh: 1}}}\n"
        "  channels: {body: [{clip: slash, gesture: slash}, idle]}\n",
        &origin);
    stage_run(&scene, 2);
    stage_set(&scene, knight, "alarm", 1);
    stage_run(&scene, 12);
    CHECK_CONTAINS(stage_why(&scene, knight),
                   "← reached the animation cue whoosh at tick 9\n← played slash at tick 3\n"
                   "← slash, as alarm > 0\n← the game set alarm to 1 at tick 2\n");
    stage_close(&scene);
}

/* ---- A game's own causes ---- */

static void add_row(void *user, const lam_outline_row *row) {
    lam_write_text(user, "%s\n", row->text);
}

static void a_games_reasons_are_worded_and_stay_text(void) {
    stage scene = stage_open();
    const lam_agent ship = stage_cast(&scene, pilot, &origin);
    const lam_agent rock = stage_place(&scene, "rock", (lam_body){{90, 0}});
    lam_cause cause = lam_cause_record(scene.world, (lam_agent){0},
                                       &(lam_reason){"began", "wave\n\033[2J%s\xff"});
    cause = lam_cause_record(scene.world, ship,
                             &(lam_reason){"clocked", "", cause, rock, "speed, m/s", 12.5f});
    cause = lam_cause_record(
        scene.world, ship,
        &(lam_reason){"{subject} is {value} m off {", "", cause, rock, .value = 90});
    lam_why_cause(&scene.inspected, ship, cause, &(lam_outline){add_row, &scene.text});
    CHECK_TEXT((const char *)scene.text.bytes,
               "rock 2 is 90 m off {\nclocked rock 2 (speed 12.5 m/s)\n"
               "began wave\\x0a\\x1b[2J%s\\xff at tick 0\n");
    for (uint32_t i = 0; i < LAM_CHAIN_LENGTH; i++) {
        cause = lam_cause_record(scene.world, ship,
                                 &(lam_reason){"noted", i % 2 ? "this" : "that", cause});
    }
    lam_why_cause(&scene.inspected, ship, cause, &(lam_outline){add_row, &scene.text});
    CHECK_CONTAINS((const char *)scene.text.bytes, "(the chain goes further back)\n");
    lam_world_set_tracing(scene.world, false);
    lam_world_set_tracing(scene.world, true);
    lam_why_cause(&scene.inspected, ship, cause, &(lam_outline){add_row, &scene.text});
    CHECK_CONTAINS((const char *)scene.text.bytes, "(the earlier causes are forgotten)\n");
    stage_close(&scene);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_reflex_leads_back_to_its_sighting),
        TEST(a_human_is_a_cause_and_can_be_outranked),
        TEST(a_shot_is_a_deed_and_a_removed_target_keeps_its_name),
        TEST(a_sound_leads_to_whoever_made_it),
        TEST(the_cause_is_the_clause_that_tipped_the_condition),
        TEST(an_agent_that_has_arrived_is_told_as_such),
        TEST(idleness_and_stopped_layers_get_a_true_answer),
        TEST(being_stuck_leads_to_the_goal),
        TEST(a_trigger_and_a_map_are_causes),
        TEST(a_detour_is_told_with_its_goal),
        TEST(an_animations_cue_leads_to_the_gesture),
        TEST(a_games_reasons_are_worded_and_stay_text),
    };
    return test_run(cases, LAM_COUNT(cases));
}
