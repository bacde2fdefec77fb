/* Asteroids' lessons and the pilots that learn, through the game's own program. */
#include "../rewind/rewinding.h"
#include "../shell/launch.h"

#include "asteroids/ai/radar.h"
#include "asteroids/evolve.h"
#include "asteroids/match.h"
#include "asteroids/view/view.h"
#include "shell/inspection.h"
#include "shell/rewind.h"

#include <lamina/core/fact.h>
#include <lamina/techniques/learn/neural.h>

#include <stdlib.h>
#include <string.h>

enum {
    MOST_ROWS = 4096,
    MOST_WORDS = 32,
    REACTION = 12, /* ticks, as --lessons takes a human's to be */
};

static const float FRIGHT = 0.3f; /* the danger at which the scripted human acts */

static const shell_game *game;
static shell_run run;

static void expect(lam_status status) {
    if (status != LAM_OK) {
        CHECK_TEXT(run.error.message, "");
    }
    REQUIRE(status == LAM_OK);
}

/* The words last until the next call. */
static int split(const char *first, const char *second, char *words[MOST_WORDS]) {
    static char line[256];
    snprintf(line, sizeof line, "game %s %s", first, second);
    int count = 0;
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " ")) {
        words[count++] = word;
    }
    return count;
}

static asteroids_match *begin(const char *options) {
    static char *words[MOST_WORDS];
    const int count = split("--headless", options, words);
    memset(&run, 0, sizeof run);
    expect(shell_run_open(&run, game, count, words));
    run.keeps_past = strstr(options, "rewound") != NULL;
    expect(shell_run_prepare(&run));
    expect(shell_inspect_begin(&run));
    expect(shell_run_begin(&run, SHELL_PLAYING, run.options.recipe.seed));
    return run.session.match;
}

static void play(uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        expect(shell_run_tick(&run));
    }
}

static void end(void) {
    expect(shell_run_end(&run));
    shell_run_release(&run);
}

static bool are_alike(const char *first, const char *second) {
    lam_writer files[2] = {0};
    const bool alike = shell_file_read(first, &files[0], NULL) == LAM_OK &&
                       shell_file_read(second, &files[1], NULL) == LAM_OK &&
                       files[0].size == files[1].size &&
                       memcmp(files[0].bytes, files[1].bytes, files[0].size) == 0;
    lam_writer_release(&files[0]);
    lam_writer_release(&files[1]);
    return alike;
}

static struct {
    float views[MOST_ROWS][RADAR_VALUES];
    float controls[MOST_ROWS][2];
    uint32_t count;
} table;

static void read_lessons(const char *path) {
    FILE *file = fopen(path, "r");
    char line[512];
    REQUIRE(file && fgets(line, sizeof line, file));
    CHECK_CONTAINS(line, "time,course,ahead,");
    CHECK_CONTAINS(line, ",miss_right,thrust,turn\n");
    for (table.count = 0; table.count < MOST_ROWS && fgets(line, sizeof line, file);
         table.count++) {
        char *at = strchr(line, ',');
        for (uint32_t i = 0; i < RADAR_VALUES + 2; i++) {
            *(i < RADAR_VALUES ? &table.views[table.count][i]
                               : &table.controls[table.count][i - RADAR_VALUES]) =
                strtof(at + 1, &at);
        }
    }
    fclose(file);
    REQUIRE(table.count > 50);
}

static void train(const char *path) {
    const char *inputs[RADAR_VALUES];
    for (uint32_t i = 0; i < RADAR_VALUES; i++) {
        inputs[i] = radar_table()->fields[i].name;
    }
    lam_neural *network = lam_neural_create(
        &(lam_neural_def){RADAR_VALUES,
                          {4},
                          2,
                          .input_names = inputs,
                          .output_names = (const char *const[]){"thrust", "turn"}},
        NULL);
    const lam_examples lessons = {table.views[0], table.controls[0], table.count, RADAR_VALUES, 2};
    CHECK_INT(lam_neural_train(network, &lessons, &(lam_training_def){.epochs = 30}, NULL, NULL),
              LAM_OK);
    lam_writer bytes = {0};
    shell_output output;
    CHECK(lam_neural_save(network, &bytes, NULL) == LAM_OK &&
          shell_output_open(&output, path, NULL) == LAM_OK &&
          shell_output_write(&output, &bytes, NULL) == LAM_OK &&
          shell_output_commit(&output, NULL) == LAM_OK);
    lam_writer_release(&bytes);
    lam_neural_destroy(network);
}

/* Holds two keys a moment after something frightens them, whatever it is and wherever. */
static void play_as_human(view_action pedal, view_action wheel) {
    const asteroids_match *match = begin(
        "--rules gauntlet --brain fsm --seed 4 --record human.rec --lessons human.csv --no-mirror");
    void *view = game->view.create(match, NULL);
    REQUIRE(view != NULL);
    bool frightened[REACTION + 1] = {0};
    for (uint32_t tick = 0; tick < 40 * MODEL_TICK_RATE; tick++) {
        const game_observation seen = game_observe(match->game);
        frightened[tick % (REACTION + 1)] = radar_scan(&seen).course > FRIGHT;
        shell_input input = {.commands = true};
        input.actions[pedal].value = input.actions[wheel].value =
            frightened[(tick + 1) % (REACTION + 1)] ? 1 : 0;
        input.actions[VIEW_FIRE].value = 1;
        run.next.human = true;
        game->view.read_controls(view, &input, run.next.controls);
        play(1);
    }
    game->view.destroy(view);
    end();
}

/* The mean of what the pilot does in the first moments of a rock's coming straight at its nose. */
static game_ship_controls meet_rock(const char *options) {
    const asteroids_match *match = begin(options);
    game_clear(match->game, true);
    game_place_ship(match->game, (model_motion){{500, 400}}, 0);
    game_add_rock(match->game, 4, (lam_vec2){610, 400}, (lam_vec2){-120, 0});
    game_ship_controls mean = {0};
    const uint32_t ticks = 6;
    play(1);
    for (uint32_t i = 0; i < ticks; i++) {
        play(1);
        mean.thrust += match->flown.thrust / (float)ticks;
        mean.turn += match->flown.turn / (float)ticks;
    }
    end();
    return mean;
}

static void a_pilot_takes_on_the_habit_of_the_human_who_taught_it(void) {
    for (int sign = -1; sign <= 1; sign += 2) {
        play_as_human(sign < 0 ? VIEW_REVERSE : VIEW_THRUST, sign < 0 ? VIEW_LEFT : VIEW_RIGHT);
        read_lessons("human.csv");
        /* Each key is paired with the sight that it answered, and not with a later one. */
        for (uint32_t i = 0; i < table.count; i++) {
            CHECK(fabsf(table.views[i][0] - FRIGHT) < 1e-4f ||
                  table.controls[i][0] == (table.views[i][0] > FRIGHT ? (float)sign : 0));
        }
        train("it's-mine.network");
        const game_ship_controls habit = meet_rock("--rules gauntlet --brain it's-mine.network");
        CHECK_BETWEEN(habit.thrust * (float)sign, 0.6, 1.001);
        CHECK_BETWEEN(habit.turn * (float)sign, 0.8, 1.001);
    }
    CHECK_INT(
        launch_game(game, "--headless --replay human.rec --lessons again.csv --no-mirror").status,
        0);
    CHECK(are_alike("human.csv", "again.csv"));

    /* A recording holds the model that flew it. */
    CHECK_INT(launch_game(game, "--headless --seconds 4 --brain it's-mine.network --record own.rec")
                  .status,
              0);
    remove("it's-mine.network");
    CHECK_INT(launch_game(game, "--headless --replay own.rec").status, 0);
}

static void a_pupil_sees_what_the_lessons_show_and_a_mirror_shows_its_image(void) {
    const asteroids_match *match = begin("--brain evolved --seed 2");
    const lam_world *world = assembly_world(match->minds);
    uint32_t alarms = 0;
    for (uint32_t tick = 0; tick < 60 * MODEL_TICK_RATE; tick++) {
        static game_thing things[GAME_MAX_THINGS];
        game_observation seen = game_observe(match->game);
        const bool flies = seen.ship != NULL;
        const radar_view view = flies ? radar_scan(&seen) : (radar_view){0};
        for (uint32_t i = 0; i < seen.thing_count; i++) {
            things[i] = seen.things[i];
            things[i].position.y = MODEL_HEIGHT - things[i].position.y;
            things[i].velocity.y = -things[i].velocity.y;
            things[i].heading = -things[i].heading;
        }
        seen.ship = flies ? things + (seen.ship - seen.things) : NULL;
        seen.things = things;
        const radar_view image = flies ? radar_scan(&seen) : view;
        const radar_view restored = radar_mirror(&image);
        play(1);
        const float *fact = lam_fact_get(world, assembly_player(match->minds),
                                         lam_fact_find(world, "radar"), radar_table());
        float values[2][RADAR_VALUES];
        memcpy(values[0], &view, sizeof view);
        memcpy(values[1], &restored, sizeof view);
        for (uint32_t i = 0; flies && fact && i < RADAR_VALUES; i++) {
            CHECK_NEAR(fact[i], values[0][i], 1e-6);
            CHECK_NEAR(values[1][i], values[0][i], 5e-3);
        }
        alarms += fact && radar_is_alarming(&view);
    }
    CHECK(alarms > 100);
    end();
}

static void a_teacher_labels_anothers_flight_and_changes_nothing(void) {
    const char *flight = "--headless --json --rules gauntlet --seconds 30 --brain fsm";
    const outcome alone = launch_game(game, "%s --lessons own.csv", flight);
    const outcome taught = launch_game(game, "%s --lessons taught.csv --teacher layered", flight);
    CHECK_TEXT(taught.output, alone.output);
    CHECK(!are_alike("own.csv", "taught.csv"));
    read_lessons("taught.csv");
    float thrust = 0;
    for (uint32_t i = 0; i + 1 < table.count; i += 2) {
        thrust += fabsf(table.controls[i][0]);
        CHECK(table.controls[i + 1][0] == table.controls[i][0] &&
              table.controls[i + 1][1] == -table.controls[i][1]);
    }
    CHECK(thrust > 5);
}

static void lessons_that_were_rewound_are_dropped(void) {
    begin("--rules gauntlet --brain fsm --lessons rewound.csv");
    play(700);
    expect(shell_rewind_seek(&run, 300, 0));
    expect(shell_rewind_branch(&run));
    play(300);
    end();
    FILE *file = fopen("rewound.csv", "r");
    REQUIRE(file);
    double last = 0;
    for (char line[512]; fgets(line, sizeof line, file);) {
        CHECK(strtod(line, NULL) >= last);
        last = strtod(line, NULL);
    }
    fclose(file);
    CHECK_BETWEEN(last, 5.01, 10);
}

static void bad_usage_and_bad_models_are_refused(void) {
    CHECK_REFUSED(launch_game(game, "--headless --teacher layered"), 2, "need --lessons");
    CHECK_REFUSED(launch_game(game, "--headless --lessons a --teacher layerd"), 2, "'layered'");
    CHECK_REFUSED(launch_game(game, "--headless --lessons a --lag 2"), 2, "--lag");
    CHECK_REFUSED(launch_game(game, "--headless --lessons a --trace a"), 2, "both write");
    CHECK_REFUSED(launch_game(game, "--headless --lessons no/a"), 1, "cannot write");
    CHECK_REFUSED(launch_game(game, "--headless --brain absent.network"), 1, "absent.network");
    CHECK_REFUSED(launch("--headless --lessons a"), 2, "gives no lessons");
}

static uint32_t deaths_of(const char *brain) {
    uint32_t deaths = 0;
    for (uint32_t seed = 6001; seed <= 6002; seed++) {
        const outcome result = launch_game(
            game,
            "--headless --json --warnings --rules gauntlet --seconds 120 --seed %u --brain %s",
            seed, brain);
        CHECK(outcome_number(&result, "hits") > 200);
        CHECK(!strstr(result.errors, "flapping"));
        deaths += (uint32_t)outcome_number(&result, "deaths");
    }
    return deaths;
}

static void the_shipped_networks_die_less_than_a_pupil_with_none(void) {
    const uint32_t cut = deaths_of("unschooled");
    CHECK(cut >= 8);
    CHECK_BETWEEN(2 * deaths_of("neural"), 0, cut);
    CHECK_BETWEEN(2 * deaths_of("evolved"), 0, cut);
}

static int evolve(const char *options) {
    char *words[MOST_WORDS];
    const int count = split("--population 4 --seconds=1", options, words);
    const int hushed = shell_stream_hush(stderr);
    const int status = evolve_main(count, words);
    shell_stream_restore(stderr, hushed);
    return status;
}

static void breeding_repeats_and_changes_the_network(void) {
    CHECK_INT(evolve("--evolve a.network --generations 2"), 0);
    CHECK_INT(evolve("--generations 2 --evolve=b.network"), 0);
    CHECK_INT(evolve("--evolve c.network --generations 0"), 0);
    CHECK(are_alike("a.network", "b.network") && !are_alike("a.network", "c.network"));
    CHECK_INT(launch_game(game, "--headless --seconds 1 --brain a.network").status, 0);
    CHECK_INT(evolve("--evolve"), 2);
    CHECK_INT(evolve("--evolve a --seed 1"), 2);
    CHECK_INT(evolve("--evolve a.network --population 1"), 2);
    CHECK_INT(evolve("--evolve no/a.network"), 1);
    CHECK_INT(evolve("--evolve a.network --data nowhere"), 1);
    CHECK(are_alike("a.network", "b.network"));
}

int tested_main(const shell_game *played, int count, char **arguments) {
    (void)count;
    (void)arguments;
    game = played;
    const test_case cases[] = {
        TEST(a_pilot_takes_on_the_habit_of_the_human_who_taught_it),
        TEST(a_pupil_sees_what_the_lessons_show_and_a_mirror_shows_its_image),
        TEST(a_teacher_labels_anothers_flight_and_changes_nothing),
        TEST(lessons_that_were_rewound_are_dropped),
        TEST(bad_usage_and_bad_models_are_refused),
        TEST(the_shipped_networks_die_less_than_a_pupil_with_none),
        TEST(breeding_repeats_and_changes_the_network),
    };
    return test_run_in_scratch(cases, LAM_COUNT(cases));
}
