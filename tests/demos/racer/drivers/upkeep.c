/* Lost layers, saves, reloads, threads and the picture of a driver's mind. */
#include "stage.h"
#include "support/harness.h"

#include <lamina/core/snapshot.h>

#include <string.h>

#define LAYERED "name: mine\nextends: layered.yaml\n"

typedef struct outcome {
    float distance;
    uint32_t stops;
    bool posed;
} outcome;

/* Part of a wet race on slicks, with the pit lane ahead. */
static outcome without(const char *layer) {
    stage *scene = stage_open(&(stage_def){.laps = 14, .weather = GAME_WEATHER_WET});
    const uint32_t car = scene->seen.player;
    CHECK(!layer || assembly_switch_layer(scene->minds, layer, false) == LAM_OK);
    game_fit_tyres(scene->game, car, GAME_SLICKS, 0);
    stage_place(scene, car, (stage_spot){720});
    outcome result = {0};
    for (uint32_t tick = 0; tick < 60 * MODEL_TICK_RATE; tick++) {
        stage_step(scene);
        result.posed |= assembly_pose_of(scene->minds, car).rain_light;
    }
    result.distance = scene->seen.cars[car].distance - 720;
    result.stops = scene->seen.cars[car].stops;
    if (layer) {
        CHECK_INT(assembly_switch_layer(scene->minds, layer, true), LAM_OK);
        stage_play(scene, 15);
        CHECK(scene->seen.cars[car].distance - 720 > result.distance + 50);
    }
    stage_close(scene);
    return result;
}

static void each_lost_layer_leaves_what_the_rest_allow_and_can_come_back(void) {
    const outcome whole = without(NULL);
    CHECK(whole.stops == 1 && whole.posed);
    static const char *const thinkers[] = {"location", "perception", "strategy", "tactics"};
    for (uint32_t i = 0; i < LAM_COUNT(thinkers); i++) {
        const outcome rest = without(thinkers[i]);
        CHECK(rest.distance > 500 && rest.distance != whole.distance);
        CHECK(i == 0 || rest.stops == 0);
    }
    CHECK_NEAR(without("behavior").distance, 0, 1);
    CHECK_NEAR(without("motion").distance, 0, 1);
    const outcome plain = without("animation");
    CHECK(plain.distance == whole.distance && !plain.posed);
}

static const stage_def BUSY = {5, .cars = 6, .laps = 14, .weather = GAME_WEATHER_WET};

/* Half the field is about to stop. */
static stage *busy_race(stage_def def) {
    stage *scene = stage_open(&def);
    for (uint32_t car = 0; car < def.cars; car++) {
        game_fit_tyres(scene->game, car, car % 2 ? GAME_WETS : GAME_SLICKS, 0);
        stage_place(scene, car,
                    (stage_spot){scene->circuit->pits.entry - 350 - 15 * (float)car, 0, 15});
    }
    return scene;
}

static uint64_t hash_of(stage *scene) {
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    game_transfer(scene->game, &archive);
    assembly_transfer(scene->minds, &archive);
    lam_archive_number(&archive, lam_world_hash(assembly_world(scene->minds)));
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    return archive.hash;
}

static void load(stage *scene, const lam_writer *world, const lam_writer *rest,
                 const lam_archive_format *format) {
    lam_archive archive;
    CHECK_INT(lam_world_restore(assembly_world(scene->minds), world->bytes, world->size), LAM_OK);
    lam_archive_begin_load(&archive, format, rest->bytes, rest->size, NULL);
    game_transfer(scene->game, &archive);
    assembly_transfer(scene->minds, &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    scene->seen = game_observe(scene->game);
    assembly_refresh(scene->minds, &scene->seen);
}

static void a_save_in_mid_stop_plays_on_alike_in_fresh_minds_on_more_threads(void) {
    static const lam_archive_format format = {"TEST", 1, "save"};
    stage *first = busy_race(BUSY);
    REQUIRE(stage_play_until(first, 0, "pit", 30));
    stage_play(first, 12);
    lam_writer world = {0};
    lam_writer rest = {0};
    lam_archive archive;
    CHECK_INT(lam_world_save(assembly_world(first->minds), &world), LAM_OK);
    lam_archive_begin_save(&archive, &format, &rest);
    game_transfer(first->game, &archive);
    assembly_transfer(first->minds, &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);

    /* The game rebuilds its space on loading, so the first does that too; but not its minds. */
    lam_archive_begin_load(&archive, &format, rest.bytes, rest.size, NULL);
    game_transfer(first->game, &archive);
    assembly_transfer(first->minds, &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);

    stage_def threaded = BUSY;
    threaded.threads = 3;
    stage *second = stage_open(&threaded);
    load(second, &world, &rest, &format);
    stage_play(first, 20);
    stage_play(second, 20);
    CHECK(hash_of(first) == hash_of(second));
    CHECK_INT(second->seen.cars[0].stops, 1);
    lam_writer_release(&world);
    lam_writer_release(&rest);
    stage_close(first);
    stage_close(second);
}

static lam_status edit(stage *scene, const char *text) {
    const lam_file file = {RACER_DATA_FOLDER "/drivers/staged.yaml", text};
    CHECK_INT(lam_data_hold(scene->data, &file, NULL), LAM_OK);
    return lam_data_reload(scene->data, NULL);
}

static void a_reload_in_mid_stop_keeps_the_stop_and_takes_the_edit(void) {
    stage *scene =
        stage_open(&(stage_def){.laps = 14, .weather = GAME_WEATHER_WET, .brain_text = LAYERED});
    game_fit_tyres(scene->game, 0, GAME_SLICKS, 0);
    stage_place(scene, 0, (stage_spot){scene->circuit->pits.entry - 350, 0, 15});
    REQUIRE(stage_play_until(scene, 0, "pit", 30));
    for (uint32_t i = 0; i < 4; i++) {
        stage_play(scene, 4);
        CHECK_INT(edit(scene, i % 2 ? LAYERED "perception: {values: {effort: 0.5}}\n" : LAYERED),
                  LAM_OK);
        CHECK(stage_is(scene, 0, "pit"));
    }
    CHECK(stage_play_until(scene, 0, "race", 50));
    CHECK_INT(scene->seen.cars[0].stops, 1);
    CHECK_INT(scene->seen.cars[0].tyres, GAME_WETS);
    CHECK_NEAR(stage_fact(scene, 0, "effort"), 0.5, 0);
    stage_close(scene);
}

static void a_brain_that_extends_nothing_drives_and_has_a_seat(void) {
    stage *scene =
        stage_open(&(stage_def){.brain_text = "name: bare\n"
                                              "location: {roads: {road: circuit}}\n"
                                              "behavior: {go: {do: lane, heedless: true}}\n"
                                              "motion: {model: car, road: circuit}\n"});
    stage_play(scene, 5);
    CHECK(stage_speed(scene, 0) > 15);
    CHECK_TEXT(assembly_state(scene->minds, 0), "");
    scene->seat = (assembly_seat){true, {.throttle = -1}};
    stage_play(scene, 2);
    CHECK(stage_speed(scene, 0) < 15);
    stage_close(scene);
}

typedef struct drawing {
    uint32_t lines;
    bool has_risk, has_braking;
} drawing;

static void count_line(void *user, lam_vec2 from, lam_vec2 to, lam_color color) {
    (void)color;
    ((drawing *)user)->lines += lam_vec2_is_finite(from) && lam_vec2_is_finite(to);
}

static void read_text(void *user, lam_vec2 position, const char *text, lam_color color) {
    (void)position;
    (void)color;
    drawing *drawn = user;
    drawn->has_risk |= strstr(text, "risk") != NULL;
    drawn->has_braking |= strstr(text, "brake") != NULL;
}

static void drawing_shows_the_lines_and_the_mind_and_changes_nothing(void) {
    stage *scene = busy_race(BUSY);
    stage_play(scene, 2);
    const uint64_t before = hash_of(scene);
    drawing drawn = {0};
    const lam_draw draw = {count_line, .text = read_text, .user = &drawn};
    assembly_draw(scene->minds, GAME_MAX_CARS, &draw);
    CHECK_INT(drawn.lines, 0);
    assembly_draw(scene->minds, 0, &draw);
    CHECK(drawn.lines > 300 && drawn.has_risk && drawn.has_braking);
    CHECK(hash_of(scene) == before);
    stage_close(scene);
}

int main(void) {
    const test_case cases[] = {
        TEST(each_lost_layer_leaves_what_the_rest_allow_and_can_come_back),
        TEST(a_save_in_mid_stop_plays_on_alike_in_fresh_minds_on_more_threads),
        TEST(a_reload_in_mid_stop_keeps_the_stop_and_takes_the_edit),
        TEST(a_brain_that_extends_nothing_drives_and_has_a_seat),
        TEST(drawing_shows_the_lines_and_the_mind_and_changes_nothing),
    };
    return test_run(cases, LAM_COUNT(cases));
}
