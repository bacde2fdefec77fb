/* What is laid out beside seeded tracks, and beside awkward ones. */
#include "inspect.h"
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/base/random.h>

#include <stdio.h>

enum {
    MAX_POINTS = 600,
    SEEDS = 24,
};

typedef struct drawing {
    lam_racetrack_point points[MAX_POINTS];
    uint32_t count;
} drawing;

static void add(drawing *track, lam_vec2 center, float right, float left) {
    REQUIRE(track->count < MAX_POINTS);
    track->points[track->count++] = (lam_racetrack_point){center, right, left};
}

/* A lobed loop in either direction, whose widths jump. */
static drawing blob(uint64_t seed) {
    lam_random random = lam_random_make(seed, 0);
    const float size = lam_random_range(&random, 140, 220);
    const float way = lam_random_chance(&random, 0.5f) ? 1 : -1;
    float depths[6], phases[6];
    for (size_t wave = 0; wave < LAM_COUNT(depths); wave++) {
        depths[wave] = lam_random_range(&random, 0, 0.4f / (float)(wave + 2));
        phases[wave] = lam_random_range(&random, 0, LAM_TAU);
    }
    drawing track = {0};
    float right = 5, left = 5;
    for (int at = 0; at < 280; at++) {
        const float angle = LAM_TAU * (float)at / 280;
        float radius = 1;
        for (size_t wave = 0; wave < LAM_COUNT(depths); wave++) {
            radius += depths[wave] * lam_sin((float)(wave + 2) * angle + phases[wave]);
        }
        right = lam_random_chance(&random, 0.04f) ? lam_random_range(&random, 3.5f, 7) : right;
        left = lam_random_chance(&random, 0.04f) ? lam_random_range(&random, 3.5f, 7) : left;
        add(&track, lam_vec2_scale(lam_vec2_from_angle(way * angle), size * radius), right, left);
    }
    return track;
}

/* Two straights along x, 10 m wide, and two hairpins to the left. `gap` lies between the straights
 * at their middles, where the lap begins, and `end_gap` at their ends. */
static drawing paperclip(float length, float gap, float end_gap) {
    drawing track = {0};
    const float radius = 5 + end_gap / 2;
    const int steps = (int)(length / 10);
    for (int half = 0; half < 2; half++) {
        const float sign = half ? -1 : 1;
        for (int at = 0; at < 2 * steps + 12; at++) {
            const float share = (float)(at < steps ? at : at - 2 * steps - 12) / (float)steps;
            const float flare = (1 - lam_cos(share * LAM_PI)) / 2;
            lam_vec2 point = {share * length / 2, -5 - lam_lerp(gap, end_gap, flare) / 2};
            if (at >= steps + 12) {
                point = lam_vec2_scale(point, -1);
            } else if (at >= steps) {
                const float angle = LAM_PI * ((float)(at - steps) / 12 - 0.5f);
                point =
                    lam_vec2_advance((lam_vec2){length / 2, 0}, lam_vec2_from_angle(angle), radius);
            }
            add(&track, lam_vec2_scale(point, sign), 5, 5);
        }
    }
    return track;
}

static drawing eight(float height, float start) {
    drawing track = {0};
    for (int at = 0; at < 280; at++) {
        const float angle = start + LAM_TAU * (float)at / 280;
        add(&track, (lam_vec2){300 * lam_sin(angle), height * lam_sin(2 * angle)}, 6, 6);
    }
    return track;
}

static const game_circuit *lay_out(lam_draft *shelf, const drawing *track) {
    const game_circuit *circuit =
        circuit_lay_out(shelf, &(lam_racetrack_def){track->points, track->count});
    REQUIRE(circuit);
    lam_vec2 where;
    const char *fault = inspect_all(circuit, &where);
    if (!CHECK_TEXT(fault ? fault : "", "")) {
        printf("# at %.1f, %.1f\n", (double)where.x, (double)where.y);
    }
    return circuit;
}

static void seeded_tracks_are_walled_and_their_roads_are_clear(void) {
    int with_pits = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        lam_draft shelf = {0};
        const drawing track = blob(seed);
        const game_circuit *circuit = lay_out(&shelf, &track);
        with_pits += circuit->pits.lane != NULL;
        CHECK(circuit->kerb_count > 0);
        CHECK_INT(circuit->bridge_count, 0);
        lam_draft_release(&shelf);
    }
    CHECK(with_pits > SEEDS / 2);
}

static void a_wall_parts_stretches_that_lie_side_by_side(void) {
    const float gaps[] = {1, 2, 4, 8, 16};
    for (size_t index = 0; index < LAM_COUNT(gaps); index++) {
        lam_draft shelf = {0};
        const drawing track = paperclip(500, gaps[index], gaps[index]);
        const game_circuit *circuit = lay_out(&shelf, &track);
        CHECK_INT(circuit->bridge_count, 0);
        CHECK_INT(shelf.fault_count, 0);
        CHECK_NEAR(circuit->pits.side, -1, 0); /* the infield has no room */
        CHECK(circuit_is_within(circuit, 0, circuit->pits.entry, circuit->pits.exit));
        float parted = 0;
        for (uint32_t at = 0; at < circuit->barrier_count; at++) {
            const circuit_barrier *wall = &circuit->barriers[at];
            if (wall->from.y < 0 && wall->from.y > -gaps[index] / 2) {
                parted += wall->from.x - wall->to.x; /* with the road on its left */
            }
        }
        CHECK_BETWEEN(parted, 440, 520);
        lam_draft_release(&shelf);
    }
}

static void stretches_that_touch_are_put_on_two_levels(void) {
    lam_draft shelf = {0};
    const drawing track = paperclip(500, -3, 40);
    const game_circuit *circuit = lay_out(&shelf, &track);
    CHECK_INT(circuit->bridge_count, 1);
    CHECK(circuit_is_apart(circuit, 0, lam_racetrack_length(circuit->track) / 2));
    lam_draft_release(&shelf);
}

static void a_crossing_at_any_angle_has_one_bridge(void) {
    for (int trial = 0; trial < 6; trial++) {
        lam_draft shelf = {0};
        const drawing track = eight(50 + 30 * (float)trial, 0.7f * (float)trial);
        const game_circuit *circuit = lay_out(&shelf, &track);
        uint32_t count;
        const lam_racetrack_crossing *crossing = lam_racetrack_crossings(circuit->track, &count);
        REQUIRE(count == 1 && circuit->bridge_count == 1);
        CHECK(circuit_is_apart(circuit, crossing->first, crossing->second));
        CHECK(circuit_is_apart(circuit, crossing->second + 15, crossing->first - 15));
        CHECK(!circuit_is_apart(circuit, crossing->first, crossing->first + 5));
        CHECK(!circuit_is_apart(circuit, crossing->second, crossing->second + 5));
        CHECK(!circuit_is_apart(circuit, crossing->first + 200, crossing->second));
        lam_draft_release(&shelf);
    }
}

static void a_tiny_ring_has_a_grid_and_warns_that_it_has_no_pits(void) {
    drawing track = {0};
    for (int at = 0; at < 50; at++) {
        add(&track, lam_vec2_scale(lam_vec2_from_angle(LAM_TAU * (float)at / 50), 35), 1.5f, 3);
    }
    lam_draft shelf = {0};
    CHECK(lay_out(&shelf, &track)->pits.lane == NULL);
    REQUIRE(shelf.fault_count == 1);
    CHECK_INT(shelf.failures, 0);
    CHECK_CONTAINS(shelf.faults[0].message, "no room for a pit lane");
    lam_draft_release(&shelf);
}

static void pits_move_away_from_a_start_under_a_bridge(void) {
    lam_draft shelf = {0};
    const drawing track = eight(120, 0);
    CHECK(lay_out(&shelf, &track)->pits.lane != NULL);
    REQUIRE(shelf.fault_count == 1);
    CHECK_CONTAINS(shelf.faults[0].message, "beside the start");
    lam_draft_release(&shelf);
}

/* By the even-odd rule, over the polygon of each piece of road. */
static bool is_paved(const lam_racetrack *road, lam_vec2 point) {
    const lam_racetrack_def def = lam_racetrack_definition(road);
    const uint32_t count = def.point_count;
    bool inside = false;
    lam_vec2 last[2] = {0};
    for (uint32_t at = 0; at < count + !def.open; at++) {
        const lam_racetrack_point *here = &def.points[at % count];
        const uint32_t before = def.open && at == 0 ? 0 : (at + count - 1) % count;
        const uint32_t after = def.open && at == count - 1 ? at : (at + 1) % count;
        const lam_vec2 normal = lam_vec2_perpendicular(lam_vec2_normalize(
            lam_vec2_subtract(def.points[after].center, def.points[before].center)));
        const lam_vec2 ring[] = {last[0], last[1],
                                 lam_vec2_advance(here->center, normal, -here->right),
                                 lam_vec2_advance(here->center, normal, here->left)};
        for (int corner = 0; at > 0 && corner < 4; corner++) {
            const lam_vec2 from = ring[corner], to = ring[(corner + 1) % 4];
            if ((from.y > point.y) != (to.y > point.y) &&
                point.x < lam_lerp(from.x, to.x, (point.y - from.y) / (to.y - from.y))) {
                inside = !inside;
            }
        }
        if (inside) {
            return true;
        }
        last[0] = ring[3];
        last[1] = ring[2];
    }
    return false;
}

static void tarmac_is_where_the_polygons_are(void) {
    int wrong = 0, in_pits = 0, on_kerbs = 0, on_grass = 0;
    for (uint64_t seed = 0; seed < 4; seed++) {
        lam_draft shelf = {0};
        const drawing track = blob(seed);
        const game_circuit *circuit = lay_out(&shelf, &track);
        lam_random random = lam_random_make(seed, 1);
        for (int trial = 0; trial < 1000; trial++) {
            const lam_racetrack_spot spot = {
                lam_random_range(&random, 0, lam_racetrack_length(circuit->track)),
                lam_random_range(&random, -14, 14)};
            const lam_vec2 point = lam_racetrack_position(circuit->track, spot);
            const float near =
                lam_racetrack_wrap(circuit->track, spot.along + lam_random_range(&random, -3, 3));
            const model_surface surface = circuit_surface(circuit, point, near);
            const bool on_track = is_paved(circuit->track, point);
            const bool in_lane = circuit->pits.lane && is_paved(circuit->pits.lane, point);
            wrong += (surface == MODEL_TARMAC) != (on_track || in_lane);
            wrong +=
                surface == MODEL_KERB && lam_racetrack_margin(circuit->track, point, near) < -1.5f;
            in_pits += in_lane && !on_track;
            on_kerbs += surface == MODEL_KERB;
            on_grass += surface == MODEL_GRASS;
        }
        lam_draft_release(&shelf);
    }
    CHECK_BETWEEN(wrong, 0, 2); /* for points within a rounding error of an edge */
    CHECK(in_pits > 20 && on_kerbs > 20 && on_grass > 20);
}

static void a_hairpin_has_a_kerb_at_its_apex_and_a_straight_has_none(void) {
    lam_draft shelf = {0};
    const drawing track = paperclip(500, 30, 30);
    const game_circuit *circuit = lay_out(&shelf, &track);
    const float quarter = lam_racetrack_length(circuit->track) / 4;
    CHECK_INT(circuit_surface(circuit, (lam_vec2){264.4f, 0}, quarter), MODEL_KERB);
    CHECK_INT(circuit_surface(circuit, (lam_vec2){262, 0}, quarter), MODEL_GRASS);
    CHECK_INT(circuit_surface(circuit, (lam_vec2){0, 14.5f}, 2 * quarter), MODEL_GRASS);
    CHECK_INT(circuit_surface(circuit, (lam_vec2){0, 25.5f}, 2 * quarter), MODEL_GRASS);
    CHECK(circuit->grid[0].position.y > -20 && circuit->grid[1].position.y < -20);
    lam_draft_release(&shelf);
}

static void any_allocation_may_fail_and_the_shelf_frees_all(void) {
    const drawing track = paperclip(300, 30, 30);
    for (uint64_t request = 1;; request++) {
        test_heap heap = {.fail_at = request};
        lam_draft shelf = {{test_heap_allocator(&heap)}};
        const game_circuit *circuit =
            circuit_lay_out(&shelf, &(lam_racetrack_def){track.points, track.count});
        CHECK((circuit == NULL) == (shelf.failures > 0));
        lam_draft_release(&shelf);
        CHECK_INT(heap.bytes, 0);
        if (!heap.refused) {
            CHECK(circuit && request > 2);
            return;
        }
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(seeded_tracks_are_walled_and_their_roads_are_clear),
        TEST(a_wall_parts_stretches_that_lie_side_by_side),
        TEST(stretches_that_touch_are_put_on_two_levels),
        TEST(a_crossing_at_any_angle_has_one_bridge),
        TEST(a_tiny_ring_has_a_grid_and_warns_that_it_has_no_pits),
        TEST(pits_move_away_from_a_start_under_a_bridge),
        TEST(tarmac_is_where_the_polygons_are),
        TEST(a_hairpin_has_a_kerb_at_its_apex_and_a_straight_has_none),
        TEST(any_allocation_may_fail_and_the_shelf_frees_all),
    };
    return test_run(cases, LAM_COUNT(cases));
}
