/* The game's own circuits, typed tracks, and files that are wrong. */
#include "inspect.h"
#include "support/harness.h"

#include <lamina/addons/data.h>
#include <lamina/base/random.h>

#include <string.h>

#define HEADING "document: circuit\ntrack: loop.csv\n"

static const char loop[] = "0,0,6,6\n150,0,6,6\n300,20,6,6\n330,120,7,7\n230,170,6,6\n120,120,5,5\n"
                           "0,190,6,6\n-150,210,6,6\n-260,130,6,6\n-250,20,6,6\n-130,0,6,6\n";

typedef struct folder {
    const char *circuit, *track;
} folder;

static lam_status load(void *user, const char *path, lam_writer *bytes, lam_error *error) {
    const folder *files = user;
    const char *text = strcmp(path, "own/loop.csv") == 0    ? files->track
                       : strcmp(path, "own/club.yaml") == 0 ? files->circuit
                                                            : NULL;
    if (!text) {
        return lam_error_set(error, LAM_INVALID, "no such file");
    }
    lam_write_text(bytes, "%s", text);
    return LAM_OK;
}

static const game_circuit *open_folder(lam_draft *shelf, folder files) {
    shelf->loader = (lam_loader){load, &files};
    const game_circuit *circuit =
        circuit_load(shelf, files.circuit ? "own/club.yaml" : "own/loop.csv");
    shelf->loader = (lam_loader){0};
    return circuit;
}

static void check_layout(const game_circuit *circuit) {
    lam_vec2 where;
    const char *fault = inspect_all(circuit, &where);
    CHECK_TEXT(fault ? fault : "", "");
}

/* Places where a wall turns sharply toward the road between two short pieces. */
static uint32_t count_notches(const game_circuit *circuit) {
    uint32_t notches = 0;
    for (uint32_t i = 0; i < circuit->barrier_count; i++) {
        for (uint32_t j = 0; j < circuit->barrier_count; j++) {
            const circuit_barrier *first = &circuit->barriers[i], *second = &circuit->barriers[j];
            if (first->to.x == second->from.x && first->to.y == second->from.y) {
                const lam_vec2 in = lam_vec2_subtract(first->to, first->from);
                const lam_vec2 out = lam_vec2_subtract(second->to, second->from);
                notches += lam_vec2_length(in) + lam_vec2_length(out) < 6 &&
                           lam_vec2_cross(lam_vec2_normalize(in), lam_vec2_normalize(out)) > 0.5f;
            }
        }
    }
    return notches;
}

static void our_circuits_are_whole_and_each_has_its_character(void) {
    const char *const paths[] = {CIRCUITS_FOLDER "/millpond.yaml", CIRCUITS_FOLDER "/quarry.yaml",
                                 CIRCUITS_FOLDER "/viaduct.yaml"};
    for (size_t index = 0; index < LAM_COUNT(paths); index++) {
        lam_draft shelf = {.loader = lam_data_disk()};
        const game_circuit *circuit = circuit_load(&shelf, paths[index]);
        REQUIRE(circuit && circuit->pits.lane);
        CHECK_INT(shelf.fault_count, 0);
        check_layout(circuit);
        CHECK_INT(count_notches(circuit), 0);
        CHECK_BETWEEN(lam_racetrack_length(circuit->track), 1300, 2500);
        CHECK((circuit->rain == 0) == (index == 0));
        CHECK((circuit->slick_count > 0) == (index == 1));
        CHECK_INT(circuit->bridge_count, index == 2);
        lam_draft_release(&shelf);
    }
}

static void typed_points_are_joined_by_a_smooth_curve(void) {
    lam_draft shelf = {0};
    const game_circuit *circuit = open_folder(&shelf, (folder){NULL, loop});
    REQUIRE(circuit);
    CHECK_TEXT(circuit->name, "loop");
    CHECK_INT(shelf.fault_count, 0);
    check_layout(circuit);
    const lam_racetrack_spot typed =
        lam_racetrack_find(circuit->track, (lam_vec2){330, 120}, (lam_vec2){0});
    CHECK_NEAR(typed.across, 0, 0.05);
    CHECK_NEAR(lam_racetrack_section_at(circuit->track, typed.along).left, 7, 0.05);
    lam_draft_release(&shelf);

    circuit =
        open_folder(&shelf, (folder){NULL, "100,0,6,6\n71,71,6,6\n0,100,6,6\n-71,71,6,6\n"
                                           "-100,0,6,6\n-71,-71,6,6\n0,-100,6,6\n71,-71,6,6\n"});
    REQUIRE(circuit);
    for (int along = 0; along < 620; along += 7) {
        const lam_racetrack_section road = lam_racetrack_section_at(circuit->track, (float)along);
        CHECK_NEAR(lam_vec2_length(road.center), 100, 0.6);
        CHECK_NEAR(road.curvature, 0.01, 0.0015);
    }
    lam_draft_release(&shelf);
}

static void a_typed_spike_is_opened_into_a_hairpin(void) {
    lam_draft shelf = {0};
    const game_circuit *circuit = open_folder(
        &shelf,
        (folder){NULL, "0,0,6,6\n200,0,6,6\n390,44,6,6\n400,50,6,6\n390,56,6,6\n200,100,6,6\n"
                       "0,200,6,6\n-200,150,6,6\n-200,20,6,6\n"});
    REQUIRE(circuit && shelf.fault_count == 1);
    CHECK_CONTAINS(shelf.faults[0].message, "opened out");
    check_layout(circuit);
    float tightest = 0;
    for (int along = 300; along < 500; along++) {
        tightest =
            lam_max(tightest, lam_racetrack_section_at(circuit->track, (float)along).curvature);
    }
    CHECK_BETWEEN(1 / tightest, 8, 11);
    lam_draft_release(&shelf);
}

static void seeded_scribbles_are_whole_or_refused(void) {
    int whole = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        lam_random random = lam_random_make(seed, 0);
        lam_writer rows = {0};
        const uint32_t count = 8 + lam_random_below(&random, 12);
        for (uint32_t at = 0; at < count; at++) {
            const float turn = ((float)at + lam_random_range(&random, -0.4f, 0.4f)) / (float)count;
            const float radius = lam_random_range(&random, 60, 300);
            const lam_vec2 point = lam_vec2_scale(lam_vec2_from_angle(LAM_TAU * turn), radius);
            lam_write_text(&rows, "%.0f,%.0f,6,6\n", (double)point.x, (double)point.y);
        }
        lam_draft shelf = {0};
        const game_circuit *circuit = open_folder(&shelf, (folder){NULL, (const char *)rows.bytes});
        CHECK((circuit == NULL) == (shelf.failures > 0));
        if (circuit) {
            check_layout(circuit);
            whole++;
        }
        lam_draft_release(&shelf);
        lam_writer_release(&rows);
    }
    CHECK(whole >= 12);
}

static void close_points_are_kept_and_shape_overrides_the_choice(void) {
    lam_writer ring = {0};
    for (int at = 0; at < 120; at++) {
        const lam_vec2 point = lam_vec2_from_angle(LAM_TAU * (float)at / 120);
        lam_write_text(&ring, "%.3f,%.3f,5,5\n", 100 * (double)point.x, 100 * (double)point.y);
    }
    const struct {
        folder files;
        uint32_t points;
    } cases[] = {
        {{NULL, (const char *)ring.bytes}, 120},
        {{HEADING "shape: rounded", (const char *)ring.bytes}, 240},
        {{HEADING "shape: exact", loop}, 11},
    };
    for (size_t index = 0; index < LAM_COUNT(cases); index++) {
        lam_draft shelf = {0};
        const game_circuit *circuit = open_folder(&shelf, cases[index].files);
        REQUIRE(circuit);
        CHECK_INT(lam_racetrack_definition(circuit->track).point_count, cases[index].points);
        check_layout(circuit);
        lam_draft_release(&shelf);
    }
    lam_writer_release(&ring);
}

static void a_circuit_file_gives_a_name_a_climate_and_oil(void) {
    lam_draft shelf = {0};
    const game_circuit *circuit = open_folder(
        &shelf,
        (folder){HEADING "name: Club Loop\nlaps: 7\nrain: 0\noil: {along: 1, across: 2}", loop});
    REQUIRE(circuit);
    CHECK_TEXT(circuit->name, "Club Loop");
    CHECK_INT(circuit->laps, 7);
    CHECK_NEAR(circuit->rain, 0, 0);
    const lam_racetrack_spot spots[] = {{1, 2},    {-3.5f, 2}, {1, 3.3f},
                                        {6.5f, 2}, {1, -2},    {5, 3.3f}};
    for (size_t index = 0; index < LAM_COUNT(spots); index++) {
        const lam_vec2 point = lam_racetrack_position(circuit->track, spots[index]);
        CHECK_INT(circuit_surface(circuit, point, 0), index < 3 ? MODEL_OIL : MODEL_TARMAC);
    }
    lam_draft_release(&shelf);
}

static void a_fault_has_its_cause_and_place(void) {
    const struct {
        folder files;
        const char *place, *cause;
    } cases[] = {
        {{"track: loop.csv", loop}, "club.yaml:1:", "document: circuit"},
        {{"document: tuning", loop}, "club.yaml:1:", "not a circuit file"},
        {{"document: circuit", loop}, "club.yaml:1:", "track"},
        {{HEADING, NULL}, "club.yaml:2:", "no such file"},
        {{HEADING "lap: 3", loop}, "club.yaml:3:", "laps"},
        {{HEADING "laps: 0", loop}, "club.yaml:3:", "laps"},
        {{HEADING "rain: 40", loop}, "club.yaml:3:", "rain"},
        {{HEADING "oil:\n- {along: 9000}", loop}, "club.yaml:4:", "a lap is only"},
        {{HEADING "oil:\n- {along: 9, across: -8}", loop}, "club.yaml:4:", "off the road"},
        {{HEADING, "0,0,5,5\n90,0,5,5\n90,90,-5,5\n0,90,5,5\n"}, "loop.csv:3:", "-5"},
        {{NULL, "0,0,5,5\n90,0,5,5\n90,90,1,1\n0,90,5,5\n"},
         "loop.csv:",
         "2 m wide at (90.0, 90.0)"},
        {{NULL, "0,0,2,2\n15,0,2,2\n15,15,2,2\n0,15,2,2\n"}, "loop.csv:", "in metres?"},
        {{NULL, "0,0,5,5\n9e4,0,5,5\n9e4,9e4,5,5\n0,9e4,5,5\n"}, "loop.csv:", "30000"},
    };
    for (size_t index = 0; index < LAM_COUNT(cases); index++) {
        lam_draft shelf = {0};
        lam_error error = {0};
        CHECK(!open_folder(&shelf, cases[index].files));
        CHECK(lam_draft_error(&shelf, &error) != LAM_OK);
        CHECK_CONTAINS(error.message, cases[index].place);
        CHECK_CONTAINS(error.message, cases[index].cause);
        lam_draft_release(&shelf);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(our_circuits_are_whole_and_each_has_its_character),
        TEST(typed_points_are_joined_by_a_smooth_curve),
        TEST(a_typed_spike_is_opened_into_a_hairpin),
        TEST(seeded_scribbles_are_whole_or_refused),
        TEST(close_points_are_kept_and_shape_overrides_the_choice),
        TEST(a_circuit_file_gives_a_name_a_climate_and_oil),
        TEST(a_fault_has_its_cause_and_place),
    };
    return test_run(cases, LAM_COUNT(cases));
}
