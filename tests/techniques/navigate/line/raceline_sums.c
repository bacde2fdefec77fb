/* The arithmetic under a racing line. */
#include "band.h"
#include "strand.h"
#include "support/harness.h"

#include <lamina/base/random.h>

enum {
    COUNT = 40
};

static double draw(lam_random *random) {
    return (double)lam_random_range(random, -1, 1);
}

static void a_band_is_solved_unless_it_is_indefinite(void) {
    static double cells[COUNT * LAMI_BAND_ROW];
    static double values[COUNT];
    lami_band band = {cells, values, COUNT, LAMI_BAND_REACH};
    lam_random random = lam_random_make(1, 0);
    double answers[COUNT];
    for (uint32_t row = 0; row < COUNT; row++) {
        answers[row] = draw(&random);
        lami_band_add(&band, row, row, 2 * LAMI_BAND_ROW);
        values[row] += 2 * LAMI_BAND_ROW * answers[row];
        for (uint32_t column = row > LAMI_BAND_REACH ? row - LAMI_BAND_REACH : 0; column < row;
             column++) {
            const double cell = draw(&random);
            lami_band_add(&band, column, row, cell);
            values[row] += cell * answers[column];
            values[column] += cell * answers[row];
        }
    }
    REQUIRE(lami_band_solve(&band));
    for (uint32_t row = 0; row < COUNT; row++) {
        CHECK_NEAR(values[row], answers[row], 1e-12);
    }
    lami_band_clear(&band);
    lami_band_add(&band, 0, 0, -1);
    CHECK(!lami_band_solve(&band));
}

static lami_strand make_ring(lami_strand_node *nodes, double roughness) {
    lam_random random = lam_random_make(2, 0);
    for (uint32_t i = 0; i < COUNT; i++) {
        const double angle = 2 * acos(-1) * (i + 0.2 * draw(&random)) / COUNT;
        const double lean = angle + roughness * draw(&random);
        nodes[i] = (lami_strand_node){{20 * cos(angle), 20 * sin(angle)},
                                      {-cos(lean), -sin(lean)},
                                      roughness * draw(&random)};
    }
    return (lami_strand){nodes, COUNT};
}

static void slopes_agree_with_finite_differences(void) {
    lami_strand_node nodes[COUNT];
    const lami_strand strand = make_ring(nodes, 0.6);
    const double nudge = 1e-7;
    lami_strand_bend bends[COUNT];
    lami_strand_bend nudged[COUNT];
    lami_strand_measure(&strand, bends);
    for (uint32_t i = 0; i < COUNT; i++) {
        nodes[i].shift += nudge;
        lami_strand_measure(&strand, nudged);
        nodes[i].shift -= nudge;
        for (uint32_t k = 0; k < 3; k++) {
            const uint32_t at = (i + 1 + COUNT - k) % COUNT;
            CHECK_NEAR((nudged[at].curvature - bends[at].curvature) / nudge,
                       bends[at].curvature_slopes[k], 1e-5);
            if (k > 0) {
                CHECK_NEAR((nudged[at].chord - bends[at].chord) / nudge,
                           bends[at].chord_slopes[k - 1], 1e-5);
            }
        }
    }
}

static void uneven_nodes_of_a_circle_spread_evenly_round_it(void) {
    lami_strand_node nodes[COUNT];
    lami_strand_node spread[COUNT];
    lami_strand from = make_ring(nodes, 0);
    lami_strand to = {spread, COUNT};
    CHECK_NEAR(lami_strand_fit(&from), 40 * acos(-1), 1e-3);
    lami_strand_spread(&from, (lami_pair){25, 0}, (lami_pair){0, 1}, &to);
    for (uint32_t i = 0; i < COUNT; i++) {
        const double angle = 2 * acos(-1) * i / COUNT;
        CHECK_NEAR(spread[i].base.x, 20 * cos(angle), 1e-3);
        CHECK_NEAR(spread[i].normal.y, -sin(angle), 1e-3);
        CHECK_NEAR(spread[i].curvature, 0.05, 3e-4);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_band_is_solved_unless_it_is_indefinite),
        TEST(slopes_agree_with_finite_differences),
        TEST(uneven_nodes_of_a_circle_spread_evenly_round_it),
    };
    return test_run(cases, LAM_COUNT(cases));
}
