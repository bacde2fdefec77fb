#include <lamina/base/random.h>
#include <lamina/techniques/space/walls.h>

#include "support/harness.h"

static const lam_plane field = {{-100, 50}, {1000, 800}};

static void a_wrapped_point_never_lands_on_the_far_seam(void) {
    const lam_plane plane = {.wrap = {1000, 0}};
    CHECK_NEAR(lam_plane_wrap(&plane, lam_vec2_make(-1e-9f, 0)).x, 0, 0);
    CHECK_NEAR(lam_plane_wrap(&plane, lam_vec2_make(1000, 0)).x, 0, 0);
    CHECK_NEAR(lam_plane_wrap(&plane, lam_vec2_make(-3250, 0)).x, 750, 0);
    CHECK_NEAR(lam_plane_wrap(&plane, lam_vec2_make(0, -3250)).y, -3250, 0);
    CHECK_NEAR(lam_plane_wrap(&field, lam_vec2_make(950, 0)).x, -50, 0);
    CHECK_NEAR(lam_plane_wrap(&field, lam_vec2_make(950, 0)).y, 800, 0);
}

static void time_to_impact_agrees_with_small_steps(void) {
    const float step = 1.0f / 512;
    lam_random random = lam_random_make(4, 0);
    int impacts = 0;
    for (int i = 0; i < 400; i++) {
        float draws[4];
        for (int j = 0; j < 4; j++) {
            draws[j] = lam_random_range(&random, -900, 900);
        }
        const lam_vec2 offset = {draws[0], draws[1]};
        const lam_vec2 velocity = {draws[2], i % 9 == 0 ? 0 : draws[3]};
        const float reach = i % 10 == 0 ? 450 : 60;
        const float time = lam_plane_time_to_impact(&field, offset, velocity, reach, 5);
        float nearest = INFINITY;
        for (int j = 0; (float)j * step < (time < 0 ? 5 : time); j++) {
            const lam_vec2 place = lam_vec2_advance(offset, velocity, (float)j * step);
            nearest = lam_min(nearest, lam_plane_distance(&field, lam_vec2_make(0, 0), place));
        }
        CHECK(nearest > reach - 0.01f);
        if (time >= 0) {
            const lam_vec2 place = lam_vec2_advance(offset, velocity, time);
            CHECK(lam_plane_distance(&field, lam_vec2_make(0, 0), place) < reach + 0.01f);
            impacts++;
        }
    }
    CHECK_BETWEEN(impacts, 100, 350);
}

static void a_rock_that_flies_away_comes_round_again(void) {
    const lam_vec2 away = {100, 0};
    const lam_plane endless = {0};
    CHECK_NEAR(lam_plane_time_to_impact(&field, away, away, 50, 10), 8.5, 1e-6);
    CHECK(lam_plane_time_to_impact(&field, away, away, 50, 8) < 0);
    CHECK(lam_plane_time_to_impact(&endless, away, away, 50, INFINITY) < 0);
    CHECK(lam_plane_time_to_impact(&field, lam_vec2_make(0, 99), away, 50, INFINITY) < 0);
    CHECK(lam_plane_time_to_impact(&field, lam_vec2_make(NAN, 0), away, 50, 10) < 0);
}

/* A wall along x = 0, which also checks that no piece leaves the field. */
static bool cast_at_fence(void *user, lam_vec2 from, lam_vec2 to, lam_hit *hit) {
    ++*(int *)user;
    CHECK(lam_min(from.x, to.x) >= -100 && lam_max(from.x, to.x) <= 900);
    CHECK(lam_min(from.y, to.y) >= 50 && lam_max(from.y, to.y) <= 850);
    if ((from.x < 0) == (to.x < 0)) {
        return false;
    }
    *hit = (lam_hit){from.x / (from.x - to.x), {from.x < 0 ? -1.0f : 1.0f, 0}};
    return true;
}

static void a_ray_is_followed_across_seams(void) {
    int pieces = 0;
    const lam_walls walls = {.cast = cast_at_fence, .user = &pieces};
    const lam_vec2 from = {800, 60};
    lam_hit hit = {0};
    CHECK(lam_walls_cast(&walls, &field, from, lam_vec2_make(400, -100), &hit));
    CHECK_NEAR(hit.share, 0.5, 1e-6);
    CHECK_NEAR(hit.normal.x, -1, 0);
    CHECK_INT(pieces, 3);
    CHECK(!lam_walls_cast(&walls, &field, from, lam_vec2_make(199, 3000), NULL));
    CHECK(!lam_walls_cast(&walls, &field, from, lam_vec2_make(NAN, 0), NULL));
    CHECK(!lam_walls_cast(&(lam_walls){0}, &field, from, lam_vec2_make(400, 0), NULL));
}

int main(void) {
    const test_case cases[] = {
        TEST(a_wrapped_point_never_lands_on_the_far_seam),
        TEST(time_to_impact_agrees_with_small_steps),
        TEST(a_rock_that_flies_away_comes_round_again),
        TEST(a_ray_is_followed_across_seams),
    };
    return test_run(cases, LAM_COUNT(cases));
}
