#include "maps.h"

#include <support/heap.h>

typedef struct moments {
    double total, variance_x, variance_y, least;
} moments;

static moments moments_about(const lam_influence *map, lam_vec2 center) {
    const lam_plane plane = plane_of(map);
    moments sums = {0};
    for (int32_t i = 0; i < cell_count(map); i++) {
        const lam_cell cell = nth_cell(map, i);
        const double value = (double)lam_influence_value(map, cell);
        const lam_vec2 offset =
            lam_plane_offset(&plane, center, lam_cells_center(lam_influence_cells(map), cell));
        sums.total += value;
        sums.variance_x += value * (double)(offset.x * offset.x);
        sums.variance_y += value * (double)(offset.y * offset.y);
        sums.least = fmin(sums.least, value);
    }
    sums.variance_x /= sums.total;
    sums.variance_y /= sums.total;
    return sums;
}

static void run(lam_influence *map, float seconds, int steps) {
    for (int i = 0; i < steps; i++) {
        lam_influence_step(map, seconds / (float)steps, NULL, NULL);
    }
}

static const int step_counts[] = {1, 7, 60, 288};

static void a_deposit_fades_and_widens_alike_at_any_rate_of_steps(void) {
    for (uint32_t i = 0; i < LAM_COUNT(step_counts); i++) {
        lam_influence *map = create_map(
            &(lam_influence_def){.size = {101, 63}, 2, true, true, .half_life = 1, .spread = 4});
        const lam_vec2 corner = lam_cells_center(lam_influence_cells(map), (lam_cell){0, 0});
        lam_influence_deposit(map, &(lam_stamp){corner, .strength = 100}, NULL);
        run(map, 2, step_counts[i]);
        const moments after = moments_about(map, corner);
        CHECK_NEAR(after.total, 25, 0.01);
        CHECK_NEAR(after.variance_x, 32, 0.01);
        CHECK_NEAR(after.variance_y, 32, 0.01);
        CHECK_NEAR(after.least, 0, 0);
        lam_influence_destroy(map);
    }
}

static void nothing_leaks_over_an_edge_even_of_a_thin_map(void) {
    const lam_vec2 sizes[] = {{9, 5}, {9, 1}, {1, 9}, {1, 1}};
    for (uint32_t i = 0; i < LAM_COUNT(sizes); i++) {
        lam_influence *map = create_map(&(lam_influence_def){.size = sizes[i], 1, .spread = 3});
        lam_influence_deposit(map, &(lam_stamp){.strength = 45}, NULL);
        run(map, 30, 10);
        CHECK_NEAR(value_at(map, 0, 0), 45 / (sizes[i].x * sizes[i].y), 0.01);
        lam_influence_clear_deposits(map);
        CHECK_NEAR(value_at(map, 0, 0), 0, 0);
        lam_influence_destroy(map);
    }
}

static void a_stamp_stays_and_its_trail_fades_to_exactly_nothing(void) {
    for (uint32_t i = 0; i < LAM_COUNT(step_counts); i++) {
        lam_influence *map =
            create_map(&(lam_influence_def){.size = {4, 4}, 1, .half_life = 1, .trail = 0.5f});
        const uint64_t empty = hash_of(map);
        const lam_stamp walker = {.strength = 2};
        const double trail = 0.75 / log(2);
        lam_influence_stamp(map, &walker, NULL);
        run(map, 2, step_counts[i]);
        CHECK_NEAR(value_at(map, 0, 0), 2 + trail, 1e-3);
        lam_influence_unstamp(map, &walker, NULL);
        CHECK_NEAR(value_at(map, 0, 0), trail, 1e-3);
        run(map, 40, step_counts[i]);
        CHECK(hash_of(map) == empty);
        lam_influence_destroy(map);
    }
}

/* With widths that leave every remainder after whole vectors. */
static void every_width_of_vector_gives_the_same_bits(void) {
    for (uint32_t variant = 0; variant < 40; variant++) {
        uint64_t hashes[2] = {0};
        for (uint32_t i = 0; i < 2; i++) {
            lam_influence *map = create_map(&(lam_influence_def){
                .size = {(float)(1 + variant), 7},
                .cell_size = 1,
                .wrap_x = variant % 3 == 0,
                .half_life = 0.5f,
                .spread = variant % 5 == 0 ? 0 : 2,
                .trail = (float)(variant % 2),
                .vectors = i == 0 ? LAM_VECTORS_PORTABLE : LAM_VECTORS_WIDEST});
            lam_influence_deposit(map, &(lam_stamp){{0, 3}, .reach = 30, .strength = 9}, NULL);
            lam_influence_stamp(map, &(lam_stamp){{(float)variant, 1}, .reach = 20}, NULL);
            run(map, 1, 5);
            hashes[i] = hash_of(map);
            lam_influence_destroy(map);
        }
        CHECK(hashes[0] == hashes[1]);
    }
}

static void run_last_first(void *user, lam_job *task, void *context, uint32_t count) {
    (void)user;
    while (count > 0) {
        task(context, --count);
    }
}

static int32_t beside(int32_t index, int32_t step, int32_t count, bool wraps) {
    const int32_t next = index + step;
    return wraps ? (next + count) % count : next < 0 || next >= count ? index : next;
}

/* An eighth of a second at a spread of one cell, from one array into another. */
static void spread_plainly(const lam_cells *grid, const float *cells, float *next) {
    const int32_t columns = grid->columns;
    for (int32_t i = 0; i < columns * grid->rows; i++) {
        const int32_t x = i % columns, y = i / columns;
        const float across = cells[i - x + beside(x, -1, columns, grid->wrap_x)] +
                             cells[i - x + beside(x, 1, columns, grid->wrap_x)];
        const float down = cells[x + columns * beside(y, -1, grid->rows, grid->wrap_y)] +
                           cells[x + columns * beside(y, 1, grid->rows, grid->wrap_y)];
        next[i] = 0.75f * cells[i] + across / 16 + down / 16;
    }
}

/* The large maps are cut into bands, which run in either order. */
static void spreading_in_place_equals_spreading_into_a_copy(void) {
    const lam_vec2 sizes[] = {{1, 1}, {2, 2},  {3, 3},  {8, 4},     {9, 5},
                              {1, 7}, {47, 1}, {47, 2}, {181, 183}, {1000, 33}};
    static float cells[2][181 * 183];
    lam_random random = lam_random_make(6, 0);
    for (uint32_t variant = 0; variant < 2 * LAM_COUNT(sizes); variant++) {
        const bool wraps = variant % 2 == 1;
        lam_influence *map =
            create_map(&(lam_influence_def){.size = sizes[variant / 2],
                                            1,
                                            wraps,
                                            wraps,
                                            .spread = 1,
                                            .paints_from_itself = variant % 3 == 0});
        const lam_cells *grid = lam_influence_cells(map);
        for (int32_t i = 0; i < cell_count(map); i++) {
            cells[0][i] = (float)(1 + lam_random_below(&random, 1000));
            lam_influence_deposit(
                map,
                &(lam_stamp){lam_cells_center(grid, nth_cell(map, i)), .strength = cells[0][i]},
                NULL);
        }
        for (uint32_t step = 0; step < 5; step++) {
            const lam_jobs jobs = {.run = step / 2 == 1 ? run_last_first : NULL, .threads = 7};
            lam_influence_step(map, 0.125f, &jobs, NULL);
            spread_plainly(grid, cells[step % 2], cells[1 - step % 2]);
        }
        int differences = 0;
        for (int32_t i = 0; i < cell_count(map); i++) {
            differences += lam_influence_value(map, nth_cell(map, i)) != cells[1][i];
        }
        CHECK_INT(differences, 0);
        lam_influence_destroy(map);
    }
}

static float left_neighbour_plus_one(const void *context, lam_vec2 center) {
    return value_at(context, center.x - 1, center.y) + 1;
}

static void a_map_that_paints_from_itself_is_as_it_was_until_the_end(void) {
    for (uint32_t i = 0; i < 2; i++) {
        lam_influence *map =
            create_map(&(lam_influence_def){.size = {4, 1}, 1, .paints_from_itself = i == 0});
        lam_influence_paint(map, left_neighbour_plus_one, map);
        CHECK_NEAR(lam_influence_sample(map, (lam_vec2){3.5f, 0.5f}, NULL), i == 0 ? 1 : 4, 0);
        lam_influence_destroy(map);
    }
}

static void leaving_a_stamp_out_of_a_sample_equals_unstamping_it(void) {
    lam_random random = lam_random_make(5, 0);
    for (uint32_t variant = 0; variant < 16; variant++) {
        lam_influence *with = create_variant(variant), *without = create_variant(variant);
        int differences = 0;
        for (uint32_t i = 0; i < 60; i++) {
            lam_stamp stamp = random_stamp(&random, with);
            stamp.position.y /= 4;
            stamp.reach /= 4;
            lam_influence_stamp(with, &stamp, NULL);
            for (uint32_t k = 0; k < 20; k++) {
                const lam_vec2 point = lam_vec2_add(stamp.position, random_point(&random, 15));
                lam_influence_prefetch(with, point);
                differences += lam_influence_sample(with, point, &stamp) !=
                               lam_influence_sample(without, point, NULL);
            }
            lam_influence_stamp(without, &stamp, NULL);
        }
        CHECK_INT(differences, 0);
        lam_influence_destroy(with);
        lam_influence_destroy(without);
    }
}

static bool seeded_stamp(const void *context, uint32_t index, lam_stamp *stamp) {
    lam_random random = lam_random_make(3, index);
    *stamp = random_stamp(&random, context);
    stamp->radius = index == 7 ? NAN : stamp->radius;
    return index % 4 != 0;
}

static void a_refresh_replaces_the_last_and_equals_stamping(void) {
    for (uint32_t variant = 0; variant < 16; variant++) {
        lam_influence *refreshed = create_variant(variant);
        lam_influence *stamped = create_variant(variant);
        lam_influence_refresh(refreshed, seeded_stamp, refreshed, 40, NULL);
        lam_influence_refresh(refreshed, seeded_stamp, refreshed, 12, NULL);
        for (uint32_t i = 0; i < 12; i++) {
            lam_stamp stamp;
            if (seeded_stamp(stamped, i, &stamp)) {
                lam_influence_stamp(stamped, &stamp, NULL);
            }
        }
        int differences = 0;
        for (int32_t i = 0; i < cell_count(stamped); i++) {
            const lam_cell cell = nth_cell(stamped, i);
            differences +=
                lam_influence_value(stamped, cell) != lam_influence_value(refreshed, cell);
        }
        CHECK_INT(differences, 0);
        lam_influence_destroy(refreshed);
        lam_influence_destroy(stamped);
    }
}

static void threads_change_no_bit(void) {
    uint64_t hashes[2] = {0};
    for (uint32_t i = 0; i < 2; i++) {
        lam_threads *threads = lam_threads_create(1 + 2 * i, NULL, NULL);
        REQUIRE(threads != NULL);
        const lam_jobs jobs = lam_threads_jobs(threads);
        lam_influence *map = create_map(&(lam_influence_def){
            LAM_INFLUENCE_CONTROL, {-90, -90}, {200, 190}, 1, true, true, 1, 5, 1});
        lam_influence_refresh(map, seeded_stamp, map, 600, &jobs);
        CHECK_INT(lam_influence_step(map, 0.2f, &jobs, NULL), LAM_OK);
        hashes[i] = hash_of(map);
        lam_influence_destroy(map);
        lam_threads_destroy(threads);
    }
    CHECK(hashes[0] == hashes[1]);
}

static void restamping_on_threads_equals_one_stamp_at_a_time(void) {
    lam_threads *threads = lam_threads_create(3, NULL, NULL);
    REQUIRE(threads != NULL);
    const lam_jobs jobs = lam_threads_jobs(threads);
    lam_random random = lam_random_make(4, 0);
    for (uint32_t variant = 0; variant < 16; variant++) {
        lam_influence *bulk = create_variant(variant);
        lam_influence *single = create_variant(variant);
        lam_restamp changes[200] = {0};
        for (uint32_t i = 0; i + 1 < LAM_COUNT(changes); i++) {
            lam_stamp stamp = random_stamp(&random, bulk);
            stamp.position.y /= 2;
            stamp.velocity.y /= 20;
            stamp.reach /= 10;
            changes[i].after = stamp;
            if (i % 2 == 0) {
                changes[i + 1].before = stamp;
            } else {
                lam_influence_stamp(single, &stamp, NULL);
            }
        }
        lam_influence_restamp(bulk, changes, LAM_COUNT(changes), &jobs);
        CHECK(hash_of(bulk) == hash_of(single));
        lam_influence_destroy(bulk);
        lam_influence_destroy(single);
    }
    lam_threads_destroy(threads);
}

/* Few marks, mostly in the middles of cells, as a crowd makes them; edges and seams included. */
static lam_stamp crowd_stamp(lam_random *random, const lam_influence *map) {
    const int32_t index = (int32_t)lam_random_below(random, (uint32_t)cell_count(map));
    lam_stamp stamp = {lam_cells_center(lam_influence_cells(map), nth_cell(map, index)),
                       .radius = 1, .reach = 6, .strength = 1};
    float *const slips[] = {&stamp.position.x, &stamp.position.y, &stamp.velocity.x,
                            &stamp.velocity.y, &stamp.radius,     &stamp.reach,
                            &stamp.reach,      &stamp.strength};
    const uint32_t slip = lam_random_below(random, 3 * LAM_COUNT(slips));
    if (slip < LAM_COUNT(slips)) {
        *slips[slip] += slip == 6 ? 10 : 1;
    }
    stamp.falloff = slip == LAM_COUNT(slips) ? LAM_FALLOFF_NONE : LAM_FALLOFF_LINEAR;
    return stamp;
}

static void a_crowd_of_like_stamps_equals_one_stamp_at_a_time(void) {
    lam_threads *threads = lam_threads_create(2, NULL, NULL);
    REQUIRE(threads != NULL);
    const lam_jobs jobs = lam_threads_jobs(threads);
    lam_random random = lam_random_make(6, 0);
    for (uint32_t variant = 0; variant < 16; variant++) {
        lam_influence *bulk = create_variant(variant), *single = create_variant(variant);
        lam_restamp changes[80] = {0};
        int differences = 0;
        for (uint32_t round = 0; round < 8; round++) {
            for (uint32_t i = 0; i < LAM_COUNT(changes); i++) {
                changes[i] = (lam_restamp){changes[i].after, crowd_stamp(&random, bulk)};
                if (round > 0) {
                    lam_influence_unstamp(single, &changes[i].before, NULL);
                }
                lam_influence_stamp(single, &changes[i].after, NULL);
            }
            lam_influence_restamp(bulk, changes, LAM_COUNT(changes), &jobs);
            for (uint32_t i = 0; i < LAM_COUNT(changes); i++) {
                const lam_stamp *own = &changes[i].after;
                const lam_vec2 point =
                    lam_vec2_add(own->position, random_point(&random, i % 4 ? 8 : 24));
                differences += lam_influence_sample(bulk, point, own) !=
                               lam_influence_sample(single, point, own);
            }
        }
        CHECK_INT(differences, 0);
        CHECK(hash_of(bulk) == hash_of(single));
        lam_influence_destroy(bulk);
        lam_influence_destroy(single);
    }
    lam_threads_destroy(threads);
}

static float ramp(const void *context, lam_vec2 center) {
    (void)context;
    return center.y > 40 ? center.x : 0;
}

static void copy_by_saving(lam_influence *to, lam_influence *from) {
    const lam_archive_format format = {"HEAT", 1, "map"};
    lam_writer saved = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &saved);
    lam_influence_transfer(from, &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    lam_archive_begin_load(&archive, &format, saved.bytes, saved.size, NULL);
    lam_influence_transfer(to, &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    lam_writer_release(&saved);
}

static void a_map_that_expects_only_stamps_is_smaller_and_no_different(void) {
    const lam_stamp mark = {.position = {20, 45}, .reach = 6};
    for (int surprise = 0; surprise < 4; surprise++) {
        test_heap heaps[3] = {{0}};
        lam_influence *maps[3];
        for (int i = 0; i < 3; i++) {
            maps[i] = lam_influence_create(
                &(lam_influence_def){.size = {50, 50},
                                     .cell_size = 1,
                                     .allocator = test_heap_allocator(&heaps[i]),
                                     .expects_only_stamps = i > 0},
                NULL);
        }
        heaps[1].exhausted = true;
        CHECK_INT(lam_influence_deposit(maps[1], &mark, NULL), LAM_NO_MEMORY);
        heaps[1].exhausted = false;
        for (int i = 0; i < 2; i++) {
            lam_influence_stamp(maps[i], &mark, NULL);
            if (surprise == 1) {
                lam_influence_deposit(maps[i], &mark, NULL);
            } else if (surprise == 2) {
                lam_influence_refresh(maps[i], seeded_stamp, maps[i], 12, NULL);
            } else if (surprise == 3) {
                lam_influence_paint(maps[i], ramp, NULL);
            }
        }
        copy_by_saving(maps[2], maps[0]);
        for (int i = 1; i < 3; i++) {
            CHECK(hash_of(maps[i]) == hash_of(maps[0]));
            CHECK_NEAR(value_at(maps[i], 21, 44), value_at(maps[0], 21, 44), 0);
            CHECK((heaps[i].bytes + (size_t)8 * 50 * 50 <= heaps[0].bytes) == (surprise == 0));
        }
        for (int i = 0; i < 3; i++) {
            lam_influence_destroy(maps[i]);
            CHECK(heaps[i].bytes == 0);
        }
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_deposit_fades_and_widens_alike_at_any_rate_of_steps),
        TEST(nothing_leaks_over_an_edge_even_of_a_thin_map),
        TEST(a_stamp_stays_and_its_trail_fades_to_exactly_nothing),
        TEST(every_width_of_vector_gives_the_same_bits),
        TEST(a_map_that_paints_from_itself_is_as_it_was_until_the_end),
        TEST(leaving_a_stamp_out_of_a_sample_equals_unstamping_it),
        TEST(a_refresh_replaces_the_last_and_equals_stamping),
        TEST(spreading_in_place_equals_spreading_into_a_copy),
        TEST(threads_change_no_bit),
        TEST(a_map_that_expects_only_stamps_is_smaller_and_no_different),
        TEST(a_crowd_of_like_stamps_equals_one_stamp_at_a_time),
        TEST(restamping_on_threads_equals_one_stamp_at_a_time),
    };
    return test_run(cases, LAM_COUNT(cases));
}
