#include "maps.h"

static float mean_near(const lam_influence *map, lam_cell cell, float reach) {
    const lam_cells *cells = lam_influence_cells(map);
    const lam_plane plane = plane_of(map);
    float sum = 0;
    float count = 0;
    for (int32_t i = 0; i < cell_count(map); i++) {
        const lam_vec2 offset = lam_plane_offset(&plane, lam_cells_center(cells, cell),
                                                 lam_cells_center(cells, nth_cell(map, i)));
        if (fabsf(offset.x) <= reach && fabsf(offset.y) <= reach) {
            sum += lam_influence_value(map, nth_cell(map, i));
            count++;
        }
    }
    return sum / count;
}

static float least_cost(const lam_influence *map, const lam_spot_query *query) {
    const lam_cells *cells = lam_influence_cells(map);
    const lam_plane plane = plane_of(map);
    float least = INFINITY;
    for (int32_t i = 0; i < cell_count(map); i++) {
        const lam_cell cell = nth_cell(map, i);
        const float distance =
            lam_plane_distance(&plane, query->center, lam_cells_center(cells, cell));
        if (distance <= query->range || lam_cell_equal(cell, lam_cells_at(cells, query->center))) {
            const float value = query->neighborhood > 0 ? mean_near(map, cell, query->neighborhood)
                                                        : lam_influence_value(map, cell);
            least = lam_min(least,
                            (query->greatest ? -value : value) + distance * query->distance_cost);
        }
    }
    return least;
}

static void the_best_cell_agrees_with_brute_force(void) {
    const float ranges[] = {0, 7, 30, 100, INFINITY};
    const float neighbourhoods[] = {0, 0, 0, 5, 0, 0, 31};
    lam_random random = lam_random_make(1, 0);
    for (uint32_t variant = 0; variant < 16; variant++) {
        lam_influence *map = create_variant(variant);
        for (int i = 0; i < 15; i++) {
            const lam_stamp stamp = random_stamp(&random, map);
            lam_influence_stamp(map, &stamp, NULL);
        }
        for (uint32_t i = 0; i < 35; i++) {
            const lam_spot_query query = {random_point(&random, 60), ranges[i % 5], i % 2 == 0,
                                          (float)(i % 3) * 0.02f, neighbourhoods[i % 7]};
            const float expected = least_cost(map, &query);
            const lam_spot best = lam_influence_best(map, &query);
            CHECK_INT(best.found, isfinite(expected) != 0);
            if (best.found) {
                CHECK_NEAR(best.cost, expected, 1e-3);
                CHECK_NEAR(lam_influence_judge(map, &query, best.position).cost, best.cost, 0);
            }
        }
        lam_influence_destroy(map);
    }
}

static bool is_eastward(const void *context, lam_vec2 offset) {
    (void)context;
    return offset.x > 0;
}

static void ties_go_to_the_nearest_and_then_the_least_offset(void) {
    lam_influence *map = create_map(&(lam_influence_def){.size = {9, 9}, 1, true, true});
    lam_spot_query query = {{0.5f, 0.5f}, 4};
    CHECK(lam_cell_equal(lam_influence_best(map, &query).cell, (lam_cell){0, 0}));
    lam_influence_stamp(map, &(lam_stamp){query.center}, NULL);
    CHECK(lam_cell_equal(lam_influence_best(map, &query).cell, (lam_cell){0, 8}));
    CHECK_NEAR(lam_influence_best(map, &query).offset.y, -1, 0);
    query.accept = is_eastward;
    CHECK(lam_cell_equal(lam_influence_best(map, &query).cell, (lam_cell){1, 0}));
    query.range = NAN;
    CHECK(!lam_influence_best(map, &query).found);
    lam_influence_destroy(map);
}

static void a_sample_blends_cells_across_a_seam_and_is_zero_outside(void) {
    lam_influence *map = create_map(&(lam_influence_def){.size = {8, 4}, 2, .wrap_x = true});
    lam_influence_stamp(map, &(lam_stamp){{1, 1}, .strength = 8}, NULL);
    CHECK_NEAR(lam_influence_sample(map, lam_vec2_make(1, 0), NULL), 8, 0);
    CHECK_NEAR(lam_influence_sample(map, lam_vec2_make(7.5f, 1), NULL), 2, 0);
    CHECK_NEAR(lam_influence_sample(map, lam_vec2_make(-16, 2), NULL), 2, 0);
    CHECK_NEAR(lam_influence_sample(map, lam_vec2_make(1, -0.1f), NULL), 0, 0);
    CHECK_NEAR(lam_influence_sample(map, lam_vec2_make(NAN, 1), NULL), 0, 0);
    lam_influence_destroy(map);
}

static void leaving_a_stamp_out_reads_as_if_it_were_unstamped(void) {
    lam_random random = lam_random_make(2, 0);
    for (uint32_t variant = 0; variant < 64; variant++) {
        lam_influence *map = create_variant(variant % 16);
        const lam_stamp other = random_stamp(&random, map);
        const lam_stamp own = random_stamp(&random, map);
        lam_influence_stamp(map, &other, NULL);
        for (int i = 0; i < 20; i++) {
            const lam_vec2 point = lam_vec2_add(own.position, random_point(&random, 30));
            const float expected = lam_influence_sample(map, point, NULL);
            lam_influence_stamp(map, &own, NULL);
            CHECK_NEAR(lam_influence_sample(map, point, &own), expected, 0);
            lam_influence_unstamp(map, &own, NULL);
        }
        lam_influence_destroy(map);
    }
}

typedef struct picture {
    int count;
    lam_color colors[4];
} picture;

static void paint(void *user, lam_vec2 least, lam_vec2 most, lam_color color) {
    picture *shown = user;
    CHECK_NEAR(most.x - least.x, 1, 0);
    shown->colors[(int)least.x] = color;
    shown->count++;
}

static void a_heat_map_shows_sign_and_size_and_skips_empty_cells(void) {
    lam_influence *map = create_map(&(lam_influence_def){LAM_INFLUENCE_CONTROL, {0, 0}, {4, 1}, 1});
    lam_influence_stamp(map, &(lam_stamp){{0, 0}, .strength = 4}, NULL);
    lam_influence_stamp(map, &(lam_stamp){{2, 0}, .strength = -2}, NULL);
    picture shown = {0};
    lam_influence_draw(map, &(lam_draw){.rectangle = paint, .user = &shown}, NULL);
    CHECK_INT(shown.count, 2);
    CHECK_INT(shown.colors[0].alpha, 2 * shown.colors[2].alpha);
    CHECK(shown.colors[0].red < shown.colors[2].red);
    lam_influence_destroy(map);
}

int main(void) {
    const test_case cases[] = {
        TEST(the_best_cell_agrees_with_brute_force),
        TEST(ties_go_to_the_nearest_and_then_the_least_offset),
        TEST(a_sample_blends_cells_across_a_seam_and_is_zero_outside),
        TEST(leaving_a_stamp_out_reads_as_if_it_were_unstamped),
        TEST(a_heat_map_shows_sign_and_size_and_skips_empty_cells),
    };
    return test_run(cases, LAM_COUNT(cases));
}
