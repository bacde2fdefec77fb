#include <lamina/techniques/navigate/racetrack.h>

#include "support/harness.h"
#include "support/heap.h"

#include <string.h>

#define ROWS "0,0,3.5,4\n40.5,0,3.5,4\n60,20,3,4.25\n40,40,3,4\n0,40,3,4\n-20,20,3,4\n"
#define HEADER "# x_m,y_m,w_tr_right_m,w_tr_left_m\n"

static const lam_racetrack_point plain[] = {
    {{0, 0}, 3.5f, 4}, {{40.5f, 0}, 3.5f, 4}, {{60, 20}, 3, 4.25f},
    {{40, 40}, 3, 4},  {{0, 40}, 3, 4},       {{-20, 20}, 3, 4},
};

static lam_draft draft;
static lam_racetrack_file track;

/* The faults and warnings. */
static const char *read_sized(const char *text, size_t size, bool open) {
    static lam_writer faults;
    lam_writer_release(&faults);
    lam_draft_release(&draft);
    draft = (lam_draft){0};
    const bool is_read = lam_racetrack_read(&draft, &(lam_file){"t.csv", text, size}, open, &track);
    CHECK(is_read == (draft.failures == 0) && is_read == (track.def.point_count > 0));
    lam_draft_write_faults(&draft, &faults);
    return faults.size > 0 ? (const char *)faults.bytes : "";
}

static const char *read_text(const char *text) {
    return read_sized(text, 0, false);
}

static void check_plain(const char *faults) {
    CHECK_TEXT(faults, "");
    REQUIRE(track.def.point_count == LAM_COUNT(plain));
    for (size_t i = 0; i < LAM_COUNT(plain); i++) {
        const lam_racetrack_point *point = &track.def.points[i];
        CHECK(point->center.x == plain[i].center.x && point->center.y == plain[i].center.y &&
              point->right == plain[i].right && point->left == plain[i].left);
    }
}

static void every_way_of_saving_reads_alike(void) {
    static const char *const texts[] = {
        HEADER ROWS,
        ROWS,
        "Ring of 2024, 6 corners\n" HEADER ROWS,
        "Ring of 2024\n\n" ROWS,
        "24 Hours of the Ring\n" ROWS,
        "2024 Ring\n\n" ROWS,
        "\xEF\xBB\xBFX (m),Y (m),Right width,Left width\n" ROWS,
        ("x;y;right;left\r\n0;0;3,5;4\r\n40,5;0;3,5;4\r\n60;20;3;4,25\r\n40;40;3;4\r\n0;40;3;4\r\n"
         "-20;20;3;4\r\n"),
        "Ring\n0;0;3,5;4\n40,5;0;3,5;4\n60;20;3;4,25\n40;40;3;4\n0;40;3;4\n-20;20;3;4",
        ("left\tright\twidth\ty\tx\n4\t3.5\t9\t0\t0\n4\t3.5\t9\t0\t40.5\n4.25\t3\t9\t20\t60\n"
         "4\t3\t9\t40\t40\n4\t3\t9\t40\t0\n4\t3\t9\t20\t-20\n"),
        ROWS "0,0,3.5,4\n",
        ROWS "0.4,-0.3,3.5,4\n",
        ROWS "0,0,3.5,4\n40.5,0,3.5,4\n",
        ROWS ROWS,
        "0,0,3.5,4\n" ROWS "-20,20.001,3,4\n0,0,3.5,4\n0,0,3.5,4\n",
    };
    for (size_t i = 0; i < LAM_COUNT(texts); i++) {
        check_plain(read_text(texts[i]));
        CHECK(lam_racetrack_recognize(&draft, &(lam_file){"t.csv", texts[i]}));
    }
    char wide[2 * sizeof(HEADER ROWS) + 2] = "\xFF\xFE";
    for (size_t i = 0; i < strlen(HEADER ROWS); i++) {
        wide[2 + 2 * i] = (HEADER ROWS)[i];
    }
    check_plain(read_sized(wide, 2 + 2 * strlen(HEADER ROWS), false));
    CHECK(!lam_racetrack_recognize(&draft, &(lam_file){"a.csv", "1,1,2,2,0.5,1\n"}));
}

static void a_reversed_file_is_the_same_road(void) {
    CHECK_TEXT(read_text("-20,20,4,3\n0,40,4,3\n40,40,4,3\n60,20,4.25,3\n40.5,0,4,3.5\n0,0,4,3.5"),
               "");
    lam_racetrack *back = lam_racetrack_create(&track.def, NULL);
    lam_racetrack *forth =
        lam_racetrack_create(&(lam_racetrack_def){plain, LAM_COUNT(plain)}, NULL);
    REQUIRE(back && forth);
    for (int along = 0; along < 190; along += 3) {
        const lam_vec2 position =
            lam_racetrack_position(forth, (lam_racetrack_spot){(float)along, 2});
        const lam_racetrack_spot spot = lam_racetrack_find(back, position, (lam_vec2){0});
        CHECK_NEAR(spot.across, -2, 1e-4);
        CHECK_NEAR(lam_racetrack_margin(back, position, spot.along),
                   lam_racetrack_margin(forth, position, (float)along), 1e-4);
    }
    lam_racetrack_destroy(back);
    lam_racetrack_destroy(forth);
}

static void a_whole_width_needs_its_header(void) {
    CHECK_TEXT(read_text("x,y,width\n0,0,9\n90,0,9\n40,70,7\n"), "");
    CHECK(track.def.points[2].left == 3.5f && track.def.points[2].right == 3.5f);
    CHECK_CONTAINS(read_text("x,y,width\n0,0,9\n90,0,-9\n40,70,7\n"), "t.csv:3:6: 'width' is -9");
    CHECK_CONTAINS(read_text("0,0,9\n90,0,9\n40,70,7\n"), "must be x, y, right, left");
}

static void a_surveyors_coordinates_keep_their_millimetres(void) {
    CHECK_TEXT(read_text("500000.001,5400000,4,4\n500090,5400000,4,4\n500040,5400070.002,4,4\n"),
               "");
    CHECK_NEAR(track.origin_x + (double)track.def.points[0].center.x, 500000.001, 1e-4);
    CHECK_NEAR(track.origin_y + (double)track.def.points[2].center.y, 5400070.002, 1e-4);
}

static void faults_come_with_their_lines(void) {
    static const char *const cases[][2] = {
        {HEADER, "t.csv:1:1: too few points"},
        {HEADER "0,0,4,4\n9,0,4,4\n", "t.csv:3:1: too few points"},
        {HEADER "0,0,4,4\n9,0,4,4\n9,0,4,4\n", "t.csv:4:1: too few points"},
        {HEADER ROWS "-9,9,-1,4\n", "t.csv:8:6: 'right' is -1"},
        {HEADER ROWS "-9,NaN,1,4\n", "t.csv:8:4: expected a number for 'y'"},
        {HEADER ROWS "-9,9,0,0\n", "t.csv:8:6: the whole width is 0"},
        {HEADER ROWS "-9,9,60,60\n", "t.csv:8:6: the whole width is 120"},
        {"0,0,4,4\n20000,0,4,4\n0,9000,4,4\n", "t.csv:3:1: by here the track is longer"},
        {"0,0,4,4\n0,0,4,4\n20,0,4,4\n10,0,4,4\n30,0,4,4\n20,30,4,4\n",
         "t.csv:3:1: the track doubles"},
        {"9.281,45.618,5,5\n9.299,45.630,5,5\n9.270,45.650,5,5\n", "same unit"},
    };
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        CHECK_CONTAINS(read_text(cases[i][0]), cases[i][1]);
        CHECK_INT(track.def.point_count, 0);
    }
}

static void write_arc(lam_writer *text, int count, int whole) {
    for (int i = 0; i < count; i++) {
        const lam_vec2 way = lam_vec2_from_angle(LAM_TAU * (float)i / (float)whole);
        lam_write_text(text, "%d,%d,4,4\n", (int)(1000 * way.x), (int)(1000 * way.y));
    }
}

static void a_gap_is_refused_unless_it_is_a_straight_or_the_track_is_open(void) {
    lam_writer text = {0};
    write_arc(&text, 70, 100);
    CHECK_CONTAINS(read_text((const char *)text.bytes), "t.csv:70:1: the track is not closed");
    CHECK_TEXT(read_sized((const char *)text.bytes, 0, true), "");
    CHECK(track.def.open && track.def.point_count == 70);
    lam_writer_release(&text);
    write_arc(&text, 95, 100);
    CHECK_CONTAINS(read_text((const char *)text.bytes), "a straight joins them");
    CHECK_INT(track.def.point_count, 95);
    lam_writer_release(&text);
}

static void too_many_points_are_refused(void) {
    lam_writer text = {0};
    for (int i = 0; i <= LAM_RACETRACK_MAX_POINTS; i++) {
        lam_write_text(&text, "0,0,4,4\n");
    }
    CHECK_CONTAINS(read_text((const char *)text.bytes), "t.csv:100001:1: a track may have 100000");
    lam_writer_release(&text);
}

static void a_ring_with_no_hole_is_warned_of(void) {
    CHECK_CONTAINS(read_text("0,0,2,20\n10,0,2,20\n10,10,2,20\n0,10,2,20\n"), "too tight");
    CHECK_INT(track.def.point_count, 4);
}

static void running_out_of_memory_is_a_fault(void) {
    bool is_read = false;
    for (uint64_t fail_at = 1; !is_read; fail_at++) {
        test_heap heap = {.fail_at = fail_at};
        lam_draft own = {{test_heap_allocator(&heap)}};
        is_read = lam_racetrack_read(&own, &(lam_file){"t.csv", HEADER ROWS}, false, &track);
        CHECK_INT(lam_draft_error(&own, NULL), heap.refused ? LAM_NO_MEMORY : LAM_OK);
        CHECK(is_read == !heap.refused);
        lam_draft_release(&own);
        CHECK_INT(heap.bytes, 0);
    }
}

static void an_open_track_is_rounded_between_its_ends_in_any_unit(void) {
    for (int unit = 1; unit <= 32; unit *= 32) {
        const float size = (float)unit;
        lam_racetrack_point typed[7]; /* half of a ring */
        for (uint32_t i = 0; i < LAM_COUNT(typed); i++) {
            const lam_vec2 way = lam_vec2_from_angle(LAM_PI * (float)i / 6);
            typed[i] = (lam_racetrack_point){lam_vec2_scale(way, 100 * size), 5 * size, 5 * size};
        }
        lam_draft own = {0};
        lam_racetrack_def def = {typed, LAM_COUNT(typed), true};
        CHECK(lam_racetrack_round(&own, &(lam_racetrack_rounding){.spacing = 4 * size}, &def));
        CHECK_INT(own.fault_count, 0);
        CHECK_INT(def.point_count, 6 * 13 + 1);
        CHECK(def.points[0].center.x == typed[0].center.x &&
              def.points[def.point_count - 1].center.x == typed[6].center.x);
        for (uint32_t i = 0; i < def.point_count; i++) {
            CHECK_BETWEEN(lam_vec2_length(def.points[i].center) / size, 98.4, 100.5);
        }
        lam_draft_release(&own);
    }
}

static void a_rounding_that_is_refused_leaves_the_points(void) {
    const float spacings[] = {-1, NAN, 1e-6f};
    for (uint32_t i = 0; i <= LAM_COUNT(spacings); i++) {
        const bool is_empty = i == LAM_COUNT(spacings);
        lam_draft own = {0};
        lam_racetrack_def def = {plain, is_empty ? 0 : LAM_COUNT(plain)};
        CHECK(!lam_racetrack_round(
            &own, &(lam_racetrack_rounding){.spacing = is_empty ? 0 : spacings[i]}, &def));
        CHECK(own.failures == 1 && def.points == plain);
        lam_draft_release(&own);
    }
}

static void each_point_is_marked_with_its_line(void) {
    check_plain(read_text(HEADER ROWS));
    CHECK_INT(lam_draft_place(&draft, &track.def.points[2].left).line, 4);
}

int main(void) {
    const test_case cases[] = {
        TEST(every_way_of_saving_reads_alike),
        TEST(a_reversed_file_is_the_same_road),
        TEST(a_whole_width_needs_its_header),
        TEST(a_surveyors_coordinates_keep_their_millimetres),
        TEST(faults_come_with_their_lines),
        TEST(a_gap_is_refused_unless_it_is_a_straight_or_the_track_is_open),
        TEST(each_point_is_marked_with_its_line),
        TEST(an_open_track_is_rounded_between_its_ends_in_any_unit),
        TEST(a_rounding_that_is_refused_leaves_the_points),
        TEST(too_many_points_are_refused),
        TEST(a_ring_with_no_hole_is_warned_of),
        TEST(running_out_of_memory_is_a_fault),
    };
    return test_run(cases, LAM_COUNT(cases));
}
