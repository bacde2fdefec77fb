/* Risk, mistakes, skill and difficulty, and driving on less grip. */
#include "racer/ai/handicap.h"
#include "stage.h"
#include "support/harness.h"

typedef struct circumstances {
    float aggression, wear;
    game_weather weather;
    uint32_t laps;
    bool chasing;
} circumstances;

static float risk_in(circumstances given, float *effort) {
    stage *scene =
        stage_open(&(stage_def){.cars = 4, .laps = given.laps, .weather = given.weather});
    const uint32_t car = scene->seen.player;
    const uint32_t rival = stage_rival(scene, car);
    stage_set_trait(scene, car, "aggression", given.aggression);
    game_fit_tyres(scene->game, car, GAME_SLICKS, given.wear);
    stage_place(scene, car, (stage_spot){720, 0, 20});
    stage_place(scene, rival, (stage_spot){732, 0, 20});
    stage_clear_but(scene, car, given.chasing ? rival : car);
    stage_play(scene, 0.6f);
    const float risk = stage_fact(scene, car, "risk");
    *effort = stage_fact(scene, car, "effort");
    stage_close(scene);
    return risk;
}

static void risk_follows_the_circumstances_and_sets_the_effort(void) {
    float usual_effort = 0;
    float effort = 0;
    const float usual = risk_in((circumstances){0.5f, .laps = 5}, &usual_effort);
    CHECK_BETWEEN(usual, 0.4, 0.6);
    CHECK(risk_in((circumstances){1, .laps = 5}, &effort) > usual + 0.15f);
    CHECK(effort > usual_effort);
    CHECK(risk_in((circumstances){0.5f, 0.9f, .laps = 5}, &effort) < usual - 0.15f);
    CHECK(risk_in((circumstances){0.5f, 0, GAME_WEATHER_WET, 5}, &effort) < usual - 0.15f);
    CHECK(effort < usual_effort);
    const float early = risk_in((circumstances){0.5f, .laps = 5, .chasing = true}, &effort);
    CHECK(early > usual + 0.05f);
    CHECK(risk_in((circumstances){0.5f, .laps = 1, .chasing = true}, &effort) > early + 0.03f);
    CHECK(risk_in((circumstances){0.5f, .laps = 1}, &effort) < usual - 0.03f);
}

typedef struct run {
    uint32_t lapses, excursions;
    float seconds, best_lap, least_margin;
} run;

/* Plays one car to the flag, and closes the stage. */
static run play_out(stage *scene, uint32_t car) {
    run result = {.least_margin = 100};
    bool erring = false;
    bool off = false;
    while (scene->seen.cars[car].timing.finished == 0 && scene->seen.clock < 600) {
        stage_step(scene);
        const bool errs = stage_fact(scene, car, "lapse") > 0;
        const bool is_off = stage_is(scene, car, "off_track") || stage_is(scene, car, "wrong_way");
        result.lapses += errs && !erring;
        result.excursions += is_off && !off;
        erring = errs;
        off = is_off;
        result.least_margin = lam_min(result.least_margin, stage_margin(scene, car));
    }
    result.seconds = scene->seen.clock;
    result.best_lap = scene->seen.cars[car].timing.best_lap;
    stage_close(scene);
    return result;
}

/* At 4 the trait is far beyond any driver's, so that a short race has enough mistakes to count. */
static run with_mistakes(float mistakes, stage_def def) {
    def.laps = 4;
    stage *scene = stage_open(&def);
    stage_set_trait(scene, 0, "mistakes", mistakes);
    return play_out(scene, 0);
}

static void mistakes_are_seeded_cost_time_and_are_seldom_a_wreck(void) {
    const run clean = with_mistakes(0, (stage_def){1});
    const run sloppy = with_mistakes(4, (stage_def){1});
    CHECK_INT(clean.lapses, 0);
    CHECK(clean.least_margin > 0);
    CHECK_BETWEEN(sloppy.lapses, 3, 20);
    CHECK_BETWEEN(sloppy.excursions, 0, sloppy.lapses / 3.0);
    CHECK_BETWEEN((sloppy.seconds - clean.seconds) / (float)sloppy.lapses, 0.1, 3);
    CHECK(with_mistakes(4, (stage_def){1}).seconds == sloppy.seconds);
    CHECK(with_mistakes(4, (stage_def){2}).seconds != sloppy.seconds);
}

static void a_trial_has_no_mistakes_and_full_effort(void) {
    stage *scene = stage_open(&(stage_def){.trial = true, .difficulty = "easy"});
    stage_set_trait(scene, 0, "mistakes", 100);
    stage_play(scene, 10);
    CHECK_NEAR(stage_fact(scene, 0, "effort"), 1, 0);
    CHECK_INT(play_out(scene, 0).lapses, 0);
}

static float odds_of_a_slip(game_weather weather, bool chased) {
    stage *scene = stage_open(&(stage_def){.cars = 4, .weather = weather});
    const uint32_t car = scene->seen.player;
    const uint32_t rival = stage_rival(scene, car);
    stage_place(scene, car, (stage_spot){732, 0, 20});
    stage_place(scene, rival, (stage_spot){722, 0, 20});
    stage_clear_but(scene, car, chased ? rival : car);
    stage_play(scene, 0.6f);
    const float odds = stage_fact(scene, car, "nerves");
    stage_close(scene);
    return odds;
}

static void mistakes_are_likelier_under_pressure_and_in_the_wet(void) {
    const float calm = odds_of_a_slip(GAME_WEATHER_DRY, false);
    CHECK(calm > 0);
    CHECK(odds_of_a_slip(GAME_WEATHER_DRY, true) > 1.5f * calm);
    CHECK(odds_of_a_slip(GAME_WEATHER_WET, false) > 1.5f * calm);
}

static void nobody_errs_with_a_car_alongside(void) {
    for (uint32_t beside = 0; beside < 2; beside++) {
        stage *scene = stage_open(&(stage_def){.cars = 4});
        const uint32_t car = scene->seen.player;
        const uint32_t rival = stage_rival(scene, car);
        stage_set_trait(scene, car, "mistakes", 1000);
        stage_place(scene, car, (stage_spot){100, -2, 35});
        stage_clear_but(scene, car, car);
        float worst = 0;
        for (uint32_t tick = 0; tick < 5 * MODEL_TICK_RATE; tick++) {
            const game_car *seen = &scene->seen.cars[car];
            if (beside) {
                stage_place(
                    scene, rival,
                    (stage_spot){seen->distance, seen->spot.across + 3, stage_speed(scene, car)});
            }
            stage_step(scene);
            worst = lam_max(worst, stage_fact(scene, car, "lapse"));
        }
        CHECK_INT(worst > 0, !beside);
        stage_close(scene);
    }
}

static void some_starts_are_slow(void) {
    float speeds[2];
    for (uint32_t sleepy = 0; sleepy < 2; sleepy++) {
        stage *scene = stage_open(&(stage_def){.on_grid = true});
        stage_set_trait(scene, 0, "mistakes", 1000 * (float)sleepy);
        while (scene->seen.clock < 1.5f) {
            stage_step(scene);
        }
        speeds[sleepy] = stage_speed(scene, 0);
        stage_close(scene);
    }
    CHECK_BETWEEN(speeds[1], 1, speeds[0] - 1);
}

static void difficulty_changes_only_the_skill_of_the_other_drivers(void) {
    static const char *const levels[] = {"easy", "normal", "hard"};
    stage *scenes[3];
    for (uint32_t i = 0; i < 3; i++) {
        scenes[i] = stage_open(&(stage_def){.cars = 8, .difficulty = levels[i], .brain = "rookie"});
    }
    for (uint32_t i = 1; i < 3; i++) {
        for (uint32_t car = 0; car < 8; car++) {
            const float gain =
                stage_fact(scenes[i], car, "skill") - stage_fact(scenes[i - 1], car, "skill");
            CHECK(car == scenes[i]->seen.player ? gain == 0 : gain > 0);
            CHECK(stage_fact(scenes[i], car, "mistakes") == stage_fact(scenes[0], car, "mistakes"));
            CHECK(stage_fact(scenes[i], car, "aggression") ==
                  stage_fact(scenes[0], car, "aggression"));
        }
    }
    float laps[3];
    for (uint32_t i = 0; i < 3; i++) {
        stage *alone = stage_open(&(stage_def){.laps = 2, .brain = "steady"});
        const uint32_t rival = stage_rival(scenes[i], scenes[i]->seen.player);
        stage_set_trait(alone, 0, "skill", stage_fact(scenes[i], rival, "skill"));
        laps[i] = play_out(alone, 0).best_lap;
        stage_close(scenes[i]);
    }
    CHECK(laps[0] > 1.05f * laps[1]);
    CHECK(laps[1] > 1.04f * laps[2]);
}

static void an_adaptive_field_follows_the_players_pace(void) {
    for (int quick = 0; quick < 2; quick++) {
        stage *scene = stage_open(&(stage_def){.cars = 3, .laps = 3});
        const uint32_t player = scene->seen.player;
        const uint32_t rival = stage_rival(scene, player);
        const float usual = stage_fact(scene, rival, "skill");
        handicap field;
        REQUIRE(handicap_begin(&field, scene->minds, NULL) == LAM_OK);
        stage_set_trait(scene, player, "skill", (float)quick);
        lam_status status = LAM_OK;
        while (status == LAM_OK && scene->seen.cars[player].timing.laps < 2 &&
               scene->seen.clock < 200) {
            stage_step(scene);
            status = handicap_observe(&field, scene->minds, &scene->seen, NULL);
        }
        const float change = stage_fact(scene, rival, "skill") - usual;
        CHECK_INT(field.difficulty.rounds, 2 * CIRCUIT_SECTORS - 1);
        CHECK_BETWEEN(change, quick ? 0.1 : -0.17, quick ? 0.4 : -0.1);
        CHECK_NEAR(stage_fact(scene, player, "skill"), quick, 0);
        stage_close(scene);
    }
}

static run on_tyres(game_weather weather, float wear) {
    stage *scene = stage_open(&(stage_def){.laps = 1, .weather = weather});
    stage_set_trait(scene, 0, "mistakes", 0);
    game_fit_tyres(scene->game, 0, GAME_SLICKS, wear);
    stage_observe(scene);
    return play_out(scene, 0);
}

static void a_driver_slows_for_wet_or_worn_tyres_and_stays_on(void) {
    const run dry = on_tyres(GAME_WEATHER_DRY, 0);
    const run worn = on_tyres(GAME_WEATHER_DRY, 1);
    const run wet = on_tyres(GAME_WEATHER_WET, 0);
    CHECK(worn.seconds > 1.03f * dry.seconds);
    CHECK(wet.seconds > 1.08f * dry.seconds);
    CHECK(worn.least_margin > 0);
    CHECK(wet.least_margin > 0);
}

/* The oil lies right across the first hairpin. */
static void a_driver_slows_for_oil_and_risks_less(void) {
    const circuit_slick oil = {{305, 0}, 25, 12};
    float slowest[2] = {100, 100};
    float least_risk[2] = {1, 1};
    for (uint32_t oily = 0; oily < 2; oily++) {
        stage *scene = stage_open(&(stage_def){.oil = oily ? &oil : NULL});
        stage_set_trait(scene, 0, "mistakes", 0);
        stage_place(scene, 0, (stage_spot){100, 0, 35});
        stage_play(scene, 0.2f);
        float margin = 100;
        while (scene->seen.cars[0].distance < 400 && scene->seen.clock < 30) {
            stage_step(scene);
            slowest[oily] = lam_min(slowest[oily], stage_speed(scene, 0));
            least_risk[oily] = lam_min(least_risk[oily], stage_fact(scene, 0, "risk"));
            margin = lam_min(margin, stage_margin(scene, 0));
        }
        CHECK(margin > 0);
        stage_close(scene);
    }
    CHECK_BETWEEN(slowest[1] / slowest[0], 0.5, 0.85);
    CHECK(least_risk[1] < least_risk[0] - 0.15f);
}

/* The oil lies on the line that it would take through the first corner. */
static void a_driver_goes_round_oil_where_there_is_room(void) {
    stage *clean = stage_open(&(stage_def){0});
    const lam_raceline *line = lam_road_line_of(assembly_road(clean->minds), LAM_ROAD_RACING);
    uint32_t count = 0;
    const circuit_slick oil = {lam_raceline_at(line, lam_raceline_corners(line, &count)->apex).spot,
                               14, 3};
    stage_close(clean);
    stage *scene = stage_open(&(stage_def){.oil = &oil});
    stage_set_trait(scene, 0, "mistakes", 0);
    stage_place(scene, 0, (stage_spot){100, 0, 35});
    uint32_t astray = 0;
    while (scene->seen.cars[0].distance < oil.center.along + 60 && scene->seen.clock < 30) {
        stage_step(scene);
        astray += scene->seen.cars[0].surface == MODEL_OIL || stage_margin(scene, 0) < 0;
    }
    CHECK(scene->seen.clock < 30);
    CHECK_INT(astray, 0);
    stage_close(scene);
}

/* Quarry's first oil lies where cars run side by side. */
static void oil_brings_no_car_in_a_pack_to_a_crawl(void) {
    stage *scene = stage_open(
        &(stage_def){.seed = 1, .cars = 8, .level = RACER_DATA_FOLDER "/circuits/quarry.yaml"});
    const float oil = scene->circuit->slicks[0].center.along;
    float slowest = 100;
    while (scene->seen.clock < 28) {
        stage_step(scene);
        for (uint32_t car = 0; car < 8; car++) {
            if (fabsf(scene->seen.cars[car].distance - oil) < 15) {
                slowest = lam_min(slowest, stage_speed(scene, car));
            }
        }
    }
    CHECK_BETWEEN(slowest, 12, 50);
    stage_close(scene);
}

static void drivers_who_share_a_trial_keep_clear_of_each_other(void) {
    stage *scene = stage_open(&(stage_def){.cars = 6, .trial = true, .on_grid = true});
    stage_play(scene, 30);
    CHECK(scene->seen.cars[0].distance > 400);
    CHECK_INT(game_figures(scene->game).contacts, 0);
    stage_close(scene);
}

int main(void) {
    const test_case cases[] = {
        TEST(risk_follows_the_circumstances_and_sets_the_effort),
        TEST(mistakes_are_seeded_cost_time_and_are_seldom_a_wreck),
        TEST(a_trial_has_no_mistakes_and_full_effort),
        TEST(mistakes_are_likelier_under_pressure_and_in_the_wet),
        TEST(nobody_errs_with_a_car_alongside),
        TEST(some_starts_are_slow),
        TEST(an_adaptive_field_follows_the_players_pace),
        TEST(difficulty_changes_only_the_skill_of_the_other_drivers),
        TEST(a_driver_slows_for_oil_and_risks_less),
        TEST(a_driver_goes_round_oil_where_there_is_room),
        TEST(oil_brings_no_car_in_a_pack_to_a_crawl),
        TEST(drivers_who_share_a_trial_keep_clear_of_each_other),
        TEST(a_driver_slows_for_wet_or_worn_tyres_and_stays_on),
    };
    return test_run(cases, LAM_COUNT(cases));
}
