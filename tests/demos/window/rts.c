/* Plays the built game in a real window, with the mouse and keys. It knows where to point from a
 * match of its own with the same seed, and follows the game by its trace, so that any key may take
 * any time to arrive. */
#include "desktop.h"

#include "bout.h"
#include "demos/shell/launch.h"
#include "rts/view/helm.h"

#include <stdlib.h>
#include <string.h>

#define DENSITY 0.5f /* of a window of 480 by 360 */

static const char *program;
static desktop display;
static process game;
static view_helm helm; /* as the game's starts */

/* The trace so far. */
static struct {
    long read; /* bytes */
    double time;
    uint32_t rank; /* of the last row: a tick's rows go by side, then slot */
    struct {
        uint32_t id;
        lam_vec2 place;
        double time;
    } things[GAME_PLAYERS][GAME_MAX_SLOTS];
    uint32_t born; /* of the player's */
    uint32_t newest;
} trace;

static void read_trace(void) {
    FILE *file = fopen("trace.csv", "r");
    if (!file) {
        return;
    }
    fseek(file, trace.read, SEEK_SET);
    for (char row[128]; fgets(row, sizeof row, file) && strchr(row, '\n');
         trace.read = ftell(file)) {
        char *rest = row;
        trace.time = strtod(row, &rest);
        const uint32_t id = rest == row ? 0 : (uint32_t)strtoul(rest + 1, &rest, 10);
        const uint32_t side = game_side_of(id);
        const uint32_t slot = game_slot_of(id);
        if (id != 0) {
            const float x = strtof(rest + 1, &rest);
            if (side == 0 && trace.things[0][slot].id != id) {
                trace.born++;
                trace.newest = slot;
            }
            trace.rank = side * GAME_MAX_SLOTS + slot;
            trace.things[side][slot].id = id;
            trace.things[side][slot].place = lam_vec2_make(x, strtof(rest + 1, NULL));
            trace.things[side][slot].time = trace.time;
        }
    }
    fclose(file);
}

static bool has_born(const void *count) {
    read_trace();
    return trace.born >= *(const uint32_t *)count;
}

static bool has_played(const void *seconds) {
    read_trace();
    return trace.time >= *(const double *)seconds;
}

typedef struct nagging {
    char keys[8];
    uint32_t born;
} nagging;

/* The key does nothing until the barracks stands and the ore is in. */
static bool has_trained(const void *subject) {
    const nagging *nag = subject;
    desktop_do(&display, nag->keys);
    return has_born(&nag->born);
}

static bool has_a_fallen_near(const void *place) {
    read_trace();
    for (uint32_t i = 0; i < GAME_PLAYERS * GAME_MAX_SLOTS; i++) {
        const uint32_t side = i / GAME_MAX_SLOTS;
        const uint32_t slot = i % GAME_MAX_SLOTS;
        const double overdue = (i < trace.rank ? 0.5 : 1.5) / MODEL_TICK_RATE;
        const lam_vec2 offset =
            lam_vec2_subtract(trace.things[side][slot].place, *(const lam_vec2 *)place);
        if (trace.things[side][slot].id != 0 &&
            trace.things[side][slot].time < trace.time - overdue && lam_vec2_length(offset) < 20) {
            return true;
        }
    }
    return false;
}

static void point_and(lam_vec2 point, const char *more) {
    char command[160];
    snprintf(command, sizeof command, "mousemove --window %s %d %d %s", display.window,
             (int)(point.x * DENSITY), (int)(point.y * DENSITY), more);
    desktop_do(&display, command);
}

static lam_vec2 on_screen(lam_vec2 place) {
    return lens_to_screen(camera_lens_of(&helm.camera), place);
}

static void press(const char *keys, const char *state) {
    char title[64];
    snprintf(title, sizeof title, "Tinmarch - %s", state);
    desktop_do(&display, keys);
    REQUIRE(desktop_shows(&display, title));
}

/* The command that presses a maker's key for a kind. */
static nagging key_for(const game_sight *seen, const char *maker, const char *kind) {
    const model_kinds makers = 1U << model_kind_named(seen->rules, maker);
    const selection_summary selected = {1, .kinds = makers, .finished = makers,
                                        .unit_count = strcmp(maker, "worker") == 0};
    const view_card card = card_for(&selected, seen);
    nagging nag = {"key ?"};
    for (uint32_t i = 0; i < CARD_BUTTONS; i++) {
        if (card.buttons[i].action == CARD_MAKE &&
            (int32_t)card.buttons[i].kind == model_kind_named(seen->rules, kind)) {
            nag.keys[4] = (char)(CARD_KEYS[i] - 'A' + 'a');
        }
    }
    return nag;
}

static bool is_in_view(lam_vec2 place) {
    const view_layout layout = layout_of(&helm.camera);
    return box_holds(box_grown(camera_field(&helm.camera), -40), on_screen(place)) &&
           !layout_covers(&layout, on_screen(place));
}

/* Away from the deposits, so that no worker walks under the click that selects it. */
static lam_vec2 find_site(const game_sight *seen, lam_vec2 home) {
    const uint32_t base = (uint32_t)model_base_kind(seen->rules);
    for (uint32_t i = 0; i < 16; i++) {
        const lam_vec2 site =
            model_snap(&seen->rules->kinds[model_kind_named(seen->rules, "barracks")],
                       lam_vec2_advance(home, lam_vec2_from_angle(LAM_TAU * (float)i / 16), 7));
        if (is_in_view(site) && known_has_room(&helm.known, seen, base, site)) {
            return site;
        }
    }
    test_abandon("there is no site in view", __FILE__, __LINE__);
}

static lam_vec2 find_ore(const game_sight *seen) {
    for (const known_thing *item = helm.known.items; item < helm.known.items + helm.known.count;
         item++) {
        if ((int32_t)item->thing.kind == model_kind_named(seen->rules, "ore") &&
            is_in_view(item->thing.position)) {
            return item->thing.position;
        }
    }
    test_abandon("there is no ore in view", __FILE__, __LINE__);
}

static outcome finish(process *child) {
    outcome result = {0};
    process_read_line(child, result.output, sizeof result.output);
    CHECK_INT(process_wait(child), 0);
    return result;
}

static void build_and_train(const game_sight *seen, lam_vec2 home) {
    const lam_vec2 site = find_site(seen, home);
    const nagging build = key_for(seen, "worker", "barracks");
    nagging train = key_for(seen, "barracks", "heavy");
    point_and(on_screen(lam_vec2_add(home, lam_vec2_make(-5, -5))), "mousedown 1");
    point_and(on_screen(lam_vec2_add(home, lam_vec2_make(5, 5))), "mouseup 1 key ctrl+1");
    /* Had Escape paused, P would resume. */
    desktop_do(&display, build.keys);
    press("key Escape key p", "human, paused");
    press("key p", "human");
    desktop_do(&display, build.keys);
    point_and(on_screen(site), "click 1");
    point_and(on_screen(find_ore(seen)), "keydown Shift_L click 3 keyup Shift_L");
    desktop_do(&display, "key bracketright bracketright bracketright bracketright");
    REQUIRE(wait_until(has_born, &(uint32_t){seen->slot_count + 1}));
    CHECK_NEAR(lam_vec2_length(lam_vec2_subtract(trace.things[0][trace.newest].place, site)), 0,
               0.01);

    /* A box round the roof alone holds no worker. */
    point_and(on_screen(lam_vec2_add(site, lam_vec2_make(-0.4f, -0.4f))), "mousedown 1");
    point_and(on_screen(lam_vec2_add(site, lam_vec2_make(0.4f, 0.4f))), "mouseup 1");
    train.born = seen->slot_count + 2;
    REQUIRE(wait_until(has_trained, &train));
}

static void a_player_selects_builds_trains_and_attacks_and_it_all_replays(void) {
    static bout twin;
    REQUIRE(bout_open(&twin, &(bout_def){"idle", "idle", .seed = 3, .without = ""}));
    const game_sight seen = game_observe(twin.match->game, 0);
    const lam_vec2 home = seen.map->sites[0].position;
    const lam_vec2 away = seen.map->sites[1].position;
    helm.camera = (view_camera){home,
                                CAMERA_USUAL_ZOOM,
                                {(float)seen.map->columns, (float)seen.map->rows},
                                {960, 720},
                                DENSITY};
    camera_look_at(&helm.camera, home);
    known_gather(&helm.known, twin.match->game, false);

    desktop_open(&display);
    game = process_start(
        program, "--seed 3 --opponent idle --size 480x360 --json --record run --trace trace.csv");
    desktop_focus(&display, "Enter");
    point_and(on_screen(home), "");
    press("key Return", "human");
    REQUIRE(wait_until(has_born, &seen.slot_count));
    build_and_train(&seen, home);

    const view_layout layout = layout_of(&helm.camera);
    point_and(lens_to_screen(layout_minimap_lens(&layout, &helm.camera), away),
              "key 1 keydown Shift_L key u keyup Shift_L key a click 1");
    REQUIRE(wait_until(has_a_fallen_near, &away));
    desktop_do(&display, "key ctrl+q");
    const outcome played = finish(&game);
    CHECK(outcome_number(&played, "gathered") > 0);
    CHECK(outcome_number(&played, "destroyed") + outcome_number(&played, "lost") > 0);
    process replay = process_start(program, "--headless --json --replay run");
    CHECK_TEXT(finish(&replay).output, played.output);
    bout_close(&twin);
}

static void digits_need_alt_and_a_spectator_can_take_the_seat_and_resign(void) {
    process_stop(&game);
    process_stop(&display.server);
    desktop_open(&display);
    game = process_start(program, "--watch --seed 3 --size 480x360 --json");
    desktop_focus(&display, "AI");
    press("key 2 key alt+1", "AI, no location");
    press("key alt+1 key Tab", "human");
    press("key F10 F10", "game over");
    desktop_do(&display, "key Escape");
    CHECK_CONTAINS(finish(&game).output, "\"resigned\": true");
}

/* The places are those of a window of 1280 by 720, with seed 1. */
static void a_player_can_select_and_order_with_the_inspector_open(void) {
    process_stop(&game);
    process_stop(&display.server);
    desktop_open(&display);
    remove("trace.csv");
    memset(&trace, 0, sizeof trace);
    game = process_start(program, "--seed 1 --brain human --opponent idle --size 1280x720 --json "
                                  "--trace trace.csv --inspect player:why");
    desktop_focus(&display, "human");
    REQUIRE(wait_until(has_played, &(double){0.5}));
    point_and(lam_vec2_make(320 / DENSITY, 165 / DENSITY), "mousedown 1");
    point_and(lam_vec2_make(400 / DENSITY, 330 / DENSITY), "mouseup 1");
    point_and(lam_vec2_make(271 / DENSITY, 222 / DENSITY), "click 3");
    desktop_do(&display, "key bracketright bracketright bracketright bracketright");
    read_trace();
    REQUIRE(wait_until(has_played, &(double){trace.time + 20}));
    desktop_do(&display, "key ctrl+q");
    const outcome played = finish(&game);
    CHECK(outcome_number(&played, "gathered") > 0);
}

/* The owl's file is not among those of the match behind the title. */
static void the_title_chooses_the_opponent_and_the_difficulty(void) {
    process_stop(&game);
    process_stop(&display.server);
    desktop_open(&display);
    game = process_start(program,
                         "--seed 3 --opponent rush-worker --size 480x360 --json --record chosen");
    desktop_focus(&display, "Enter");
    press("key Up Right Left Left Down Down Left Tab", "AI");
    press("key p", "AI, paused");
    desktop_do(&display, "key --delay 1 --repeat 90 period");
    desktop_do(&display, "key ctrl+q");
    const outcome played = finish(&game);
    const char *const commands[] = {"--opponent owl --difficulty easy", "--opponent owl",
                                    "--opponent rush-worker --difficulty easy"};
    for (uint32_t i = 0; i < LAM_COUNT(commands); i++) {
        process asked = process_start(program, "--headless --json --seed 3 --seconds %.3f %s",
                                      outcome_number(&played, "seconds"), commands[i]);
        CHECK((strcmp(finish(&asked).output, played.output) == 0) == (i == 0));
    }
    process replay = process_start(program, "--headless --json --replay chosen");
    CHECK_TEXT(finish(&replay).output, played.output);
}

int main(int count, char **arguments) {
    const test_case cases[] = {
        TEST(a_player_selects_builds_trains_and_attacks_and_it_all_replays),
        TEST(digits_need_alt_and_a_spectator_can_take_the_seat_and_resign),
        TEST(a_player_can_select_and_order_with_the_inspector_open),
        TEST(the_title_chooses_the_opponent_and_the_difficulty),
    };
    return desktop_main((desktop_test){&program, &display, &game}, count, arguments, cases,
                        LAM_COUNT(cases));
}
