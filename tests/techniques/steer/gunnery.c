#include "rocks.h"
#include "support/harness.h"

#include <lamina/techniques/steer/gunnery.h>

static const lam_gun cannon = {.position = {500, 400},
                               .radius = 20,
                               .turn_rate = LAM_PI,
                               .speed = 800,
                               .life = 1,
                               .period = 0.1f,
                               .most_shots = 8};

static lam_gunnery_solution solve(const lam_gun *gun, const lam_disc *discs, uint32_t disc_count,
                                  const lam_shot *shots, uint32_t shot_count) {
    const lam_forecast forecast = rocks_forecast(discs, disc_count, shots, shot_count);
    return lam_gunnery_solve(gun, &forecast, &rocks_rule);
}

static void it_leads_a_crossing_target_from_the_muzzle(void) {
    /* In half a second the shot and the rock are both at (920, 400). */
    const lam_disc rock = {{920, 350}, {0, 100}, 10};
    const lam_gunnery_solution shot = solve(&cannon, &rock, 1, NULL, 0);
    CHECK(shot.fire);
    CHECK_NEAR(shot.angle, 0, 1e-5);
    CHECK_NEAR(shot.flight, 0.5, 0.02);
    CHECK_NEAR(shot.point.x, 910, 1);
}

static void it_waits_to_reload_and_for_a_free_shot(void) {
    const lam_disc rock = {{800, 400}, .radius = 10};
    lam_gun gun = cannon;
    gun.reload = 0.05f;
    CHECK(!solve(&gun, &rock, 1, NULL, 0).fire);
    CHECK_NEAR(solve(&gun, &rock, 1, NULL, 0).wait, 0.05, 1e-5);
    gun.most_shots = 1;
    const lam_shot stray = {{0, 0}, {800, 0}, 0.3f};
    CHECK_NEAR(solve(&gun, &rock, 1, &stray, 1).wait, 0.3, 1e-5);
}

static void it_shoots_across_the_seam_rather_than_turn_round(void) {
    const lam_disc behind = {{200, 400}, .radius = 10};
    const lam_gunnery_solution shot = solve(&cannon, &behind, 1, NULL, 0);
    CHECK(shot.fire);
    CHECK_NEAR(shot.angle, 0, 1e-5);
    CHECK_NEAR(shot.point.x, 1190, 1);
}

static void it_leaves_a_doomed_target_alone(void) {
    const lam_disc rocks[] = {{{900, 400}, .radius = 10}, {{500, 600}, .radius = 10}};
    const lam_shot flying = {{600, 400}, {800, 0}, 0.9f};
    CHECK(!solve(&cannon, rocks, 1, &flying, 1).found);
    const lam_gunnery_solution shot = solve(&cannon, rocks, 2, &flying, 1);
    CHECK(shot.found && !shot.fire);
    CHECK_INT(shot.disc, 1);
}

static void it_fires_at_a_fragment_that_has_yet_to_appear(void) {
    const lam_disc rock = {{900, 400}, {-80, 0}, 16, .label = 1};
    const lam_shot flying = {{700, 400}, {800, 0}, 0.7f};
    const lam_gunnery_solution shot = solve(&cannon, &rock, 1, &flying, 1);
    CHECK(shot.fire);
    CHECK(shot.disc >= 1);
}

static void it_takes_a_threat_or_a_prize_before_an_equal_target(void) {
    lam_disc rocks[] = {{{750, 330}, {100, 0}, 10}, {{750, 480}, {-200, -64}, 10}};
    CHECK_INT(solve(&cannon, rocks, 2, NULL, 0).disc, 1);
    lam_gun shielded = cannon;
    shielded.shielded = 3;
    CHECK_INT(solve(&shielded, rocks, 2, NULL, 0).disc, 0);
    rocks[0].worth = 0.5f;
    CHECK_INT(solve(&cannon, rocks, 2, NULL, 0).disc, 0);
}

static void it_does_not_break_a_rock_into_its_own_face(void) {
    const lam_disc passing = {{580, 400}, {0, 120}, 32, .label = 1};
    lam_gun gun = cannon;
    CHECK(!solve(&gun, &passing, 1, NULL, 0).fire);
    gun.shielded = 2;
    CHECK(solve(&gun, &passing, 1, NULL, 0).fire);
}

static void it_does_not_fire_into_an_obstacle(void) {
    const lam_disc discs[] = {{{800, 400}, .radius = 10},
                              {{650, 400}, .radius = 40, .kind = LAM_DISC_OBSTACLE}};
    const lam_gunnery_solution shot = solve(&cannon, discs, 2, NULL, 0);
    CHECK(shot.found && !shot.fire);
    CHECK(fabsf(shot.angle) > 1);
}

static void it_waits_on_the_path_of_a_target_out_of_range(void) {
    lam_gun gun = cannon;
    gun.life = 0.25f;
    const lam_disc rock = {{100, 550}, {100, 0}, 10};
    const lam_gunnery_solution shot = solve(&gun, &rock, 1, NULL, 0);
    CHECK(shot.found && !shot.fire);
    CHECK_BETWEEN(shot.wait, 2, 2.5);
    CHECK_NEAR(shot.point.y, 550, 0.01);
    CHECK_NEAR(lam_plane_distance(&rocks_plane, gun.position, shot.point), 215, 6);
}

static void a_snap_shot_takes_only_what_is_well_in_the_sights(void) {
    lam_disc rock = {{800, 405}, .radius = 10};
    lam_forecast forecast = rocks_forecast(&rock, 1, NULL, 0);
    const lam_gunnery_solution shot = lam_gunnery_snap(&cannon, &forecast, &rocks_rule);
    CHECK(shot.fire && shot.angle == cannon.heading);
    CHECK_BETWEEN(shot.leeway, 2.0 / 300, 5.0 / 300);

    lam_gun reloading = cannon;
    reloading.reload = ROCKS_TICK;
    CHECK(!lam_gunnery_snap(&reloading, &forecast, &rocks_rule).found);
    rock.position.y = 409;
    forecast = rocks_forecast(&rock, 1, NULL, 0);
    CHECK(!lam_gunnery_snap(&cannon, &forecast, &rocks_rule).found);
}

static void a_bad_gun_finds_nothing(void) {
    const lam_disc rock = {{800, 400}, .radius = 10};
    lam_gun guns[] = {cannon, cannon, cannon, cannon};
    guns[0].speed = 0;
    guns[1].heading = NAN;
    guns[2].turn_rate = -1;
    guns[3].position.x = INFINITY;
    for (uint32_t i = 0; i < LAM_COUNT(guns); i++) {
        CHECK(!solve(&guns[i], &rock, 1, NULL, 0).found);
    }
}

enum {
    ROCKS = 30,
    VOLLEY = 8
};

static void every_shot_of_a_volley_hits_and_robs_no_other(void) {
    lam_random dice = lam_random_make(11, 0);
    uint32_t fired = 0;
    uint32_t missed = 0;
    for (int scene = 0; scene < 200; scene++) {
        lam_disc rocks[ROCKS];
        for (int i = 0; i < ROCKS; i++) {
            rocks[i] = rocks_random(&dice);
        }
        lam_shot shots[VOLLEY];
        lam_gun gun = cannon;
        uint32_t count = 0;
        for (int attempt = 0; attempt < 2 * VOLLEY && count < VOLLEY; attempt++) {
            gun.heading = lam_random_range(&dice, -0.4f, 0.4f);
            const lam_gunnery_solution shot = solve(&gun, rocks, ROCKS, shots, count);
            if (shot.fire) {
                CHECK(fabsf(shot.angle - gun.heading) <= LAM_PI * ROCKS_TICK + 1e-4f);
                const lam_vec2 way = lam_vec2_from_angle(shot.angle);
                shots[count++] = (lam_shot){lam_vec2_advance(gun.position, way, gun.radius),
                                            lam_vec2_scale(way, gun.speed), gun.life};
            }
        }
        const lam_forecast played = rocks_forecast(rocks, ROCKS, shots, count);
        for (uint32_t i = 0; i < count; i++) {
            missed += !played.shots[i].strike.found;
        }
        fired += count;
    }
    CHECK(fired > 500);
    CHECK_INT(missed, 0);
}

static void a_scene_scaled_by_32_gets_the_same_answer(void) {
    lam_random dice = lam_random_make(12, 0);
    const lam_plane wide = {.wrap = lam_vec2_scale(rocks_plane.wrap, 32)};
    lam_gun big = cannon;
    big.position = lam_vec2_scale(big.position, 32);
    big.radius *= 32;
    big.speed *= 32;
    for (int scene = 0; scene < 50; scene++) {
        lam_disc rocks[ROCKS];
        lam_forecast scaled;
        lam_forecast_begin(&scaled, &wide, ROCKS_TICK);
        for (int i = 0; i < ROCKS; i++) {
            rocks[i] = rocks_random(&dice);
            lam_forecast_add_disc(&scaled,
                                  &(lam_disc){lam_vec2_scale(rocks[i].position, 32),
                                              lam_vec2_scale(rocks[i].velocity, 32),
                                              rocks[i].radius * 32, .label = rocks[i].label});
        }
        const lam_gunnery_solution small = solve(&cannon, rocks, ROCKS, NULL, 0);
        const lam_gunnery_solution large = lam_gunnery_solve(&big, &scaled, &rocks_rule);
        CHECK(small.disc == large.disc && small.angle == large.angle && small.wait == large.wait);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(it_leads_a_crossing_target_from_the_muzzle),
        TEST(it_waits_to_reload_and_for_a_free_shot),
        TEST(it_shoots_across_the_seam_rather_than_turn_round),
        TEST(it_leaves_a_doomed_target_alone),
        TEST(it_fires_at_a_fragment_that_has_yet_to_appear),
        TEST(it_takes_a_threat_or_a_prize_before_an_equal_target),
        TEST(it_does_not_break_a_rock_into_its_own_face),
        TEST(it_does_not_fire_into_an_obstacle),
        TEST(it_waits_on_the_path_of_a_target_out_of_range),
        TEST(a_snap_shot_takes_only_what_is_well_in_the_sights),
        TEST(a_bad_gun_finds_nothing),
        TEST(every_shot_of_a_volley_hits_and_robs_no_other),
        TEST(a_scene_scaled_by_32_gets_the_same_answer),
    };
    return test_run(cases, LAM_COUNT(cases));
}
