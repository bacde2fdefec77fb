/* What cunning adds to the foes' minds. Each case also shows that it is not there without its part.
 */
#include "lair.h"

/* ---- Sidestep, spread, feint and aim ---- */

/* Each scene of a match has its own stretch of ground, so far on that the last one's foes are gone.
 */
static const float STRETCH = 38;

/* He drops from seven tiles above it. */
static bool is_stomped(outing *trip, const char *breed, float x) {
    place_hero(trip, x, 6);
    const uint32_t foe = put(trip, breed, x, GROUND);
    bool stomped = false;
    for (uint32_t tick = 0; tick < SECOND && !stomped && !trip->seen.hero->body.grounded; tick++) {
        hold(trip, 0, 1);
        stomped = has_happened(trip, GAME_EVENT_STOMPED, foe);
    }
    return stomped;
}

static void each_foe_on_foot_steps_out_from_under_him(void) {
    static const char *const breeds[] = {"walker",   "minder",  "hopper",
                                         "ambusher", "thrower", "hunter"};
    const course_text level = course_flat(COURSE_MOST_COLUMNS);
    for (uint32_t sidesteps = 0; sidesteps < 2; sidesteps++) {
        outing trip;
        open_lair(&trip, &level, true, sidesteps ? 0 : OUTING_SIDESTEP);
        for (uint32_t i = 0; i < LAM_COUNT(breeds); i++) {
            const bool stomped = is_stomped(&trip, breeds[i], 20 + STRETCH * (float)i);
            CHECK_TEXT(stomped ? breeds[i] : "", sidesteps ? "" : breeds[i]);
        }
        close_lair(&trip);
    }
}

static void the_landing_that_they_foresee_is_where_and_when_he_lands(void) {
    course_text level = course_flat(80);
    course_draw(&level, '#', 20, 8, 12, 1);
    outing trip;
    open_lair(&trip, &level, true, 0);
    place_hero(&trip, 21, 8);
    const lam_agent foe = assembly_agent(trip.match->minds, put(&trip, "walker", 22, GROUND));
    while (trip.seen.hero->body.position.y < 8) {
        hold(&trip, GAME_RIGHT, 1);
    }
    const lam_world *world = world_of(&trip);
    const lam_percept *seen = lam_fact_get(world, lam_agent_group(world, foe),
                                           lam_fact_find(world, "landing"), lam_percept_table());
    REQUIRE(seen && seen->known);
    const lam_percept landing = *seen;
    uint32_t ticks = 1; /* it looked before the last */
    for (; !trip.seen.hero->body.grounded; ticks++) {
        hold(&trip, GAME_RIGHT, 1);
    }
    CHECK_NEAR(landing.impact * SECOND, ticks, 0.01);
    CHECK_NEAR(landing.position.x, trip.seen.hero->body.position.x, 0.01);
    CHECK_NEAR(landing.position.y, trip.seen.hero->body.position.y, 0.01);
    close_lair(&trip);
}

/* The least distance between three that woke in a heap. */
static float room_among(outing *trip, const char *breed, float x) {
    place_hero(trip, x, GROUND);
    const bool is_quick = strcmp(breed, "hunter") == 0;
    uint32_t foes[3];
    for (uint32_t i = 0; i < 3; i++) {
        foes[i] = put(trip, breed, x + 10, GROUND);
    }
    hold(trip, 0, is_quick ? SECOND : 9 * SECOND / 5);
    float least = LAM_NEVER;
    for (uint32_t i = 0; i < 3; i++) {
        REQUIRE(thing_of(trip, foes[i]).id != 0);
        least =
            lam_min(least, fabsf(place_of(trip, foes[i]).x - place_of(trip, foes[(i + 1) % 3]).x));
    }
    return least;
}

static void a_heap_of_foes_spreads_out(void) {
    static const char *const breeds[] = {"walker", "winged_burr", "thrower", "hunter", "flyer"};
    const course_text level = course_flat(COURSE_MOST_COLUMNS);
    for (uint32_t spreads = 0; spreads < 2; spreads++) {
        outing trip;
        open_lair(&trip, &level, true, spreads ? 0 : OUTING_SPREAD);
        for (uint32_t i = 0; i < LAM_COUNT(breeds); i++) {
            const float room = room_among(&trip, breeds[i], 20 + (STRETCH + 10) * (float)i);
            CHECK_TEXT((spreads ? room > 1.4f : room < 0.5f) ? "" : breeds[i], "");
        }
        close_lair(&trip);
    }
}

static void a_walker_gives_ground_and_turns_on_him_at_the_last_moment_at_its_own_pace(void) {
    const course_text level = course_flat(60);
    for (uint32_t feints = 0; feints < 2; feints++) {
        outing trip;
        open_lair(&trip, &level, true, feints ? 0 : OUTING_FEINT);
        place_hero(&trip, 15, GROUND);
        const uint32_t foe = put(&trip, "walker", 27, GROUND);
        hold(&trip, GAME_RIGHT, SECOND / 2);
        CHECK_NEAR(thing_of(&trip, foe).body.velocity.x, feints ? 3.3 : -3.3, 1e-4);
        while (place_of(&trip, foe).x - trip.seen.hero->body.position.x > 2) {
            hold(&trip, GAME_RIGHT, 1);
        }
        CHECK_NEAR(thing_of(&trip, foe).body.velocity.x, -3.3, 1e-4);
        close_lair(&trip);
    }
}

static void a_cunning_thrower_throws_at_where_he_will_land(void) {
    const course_text level = course_flat(60);
    for (uint32_t cunning = 0; cunning < 2; cunning++) {
        outing trip;
        open_lair(&trip, &level, cunning, 0);
        place_hero(&trip, 31, GROUND);
        put(&trip, "thrower", 30, GROUND);
        for (uint32_t tick = 0; tick < SECOND && !first_of(&trip, "nut"); tick++) {
            hold(&trip, GAME_RIGHT | (tick >= 12 ? GAME_JUMP : 0), 1);
        }
        const uint32_t nut = first_of(&trip, "nut");
        REQUIRE(nut != 0 && !trip.seen.hero->body.grounded);
        const float aimed = place_of(&trip, nut).x + thing_of(&trip, nut).body.velocity.x * 0.7f;
        CHECK_BETWEEN(aimed - trip.seen.hero->body.position.x, cunning ? 1 : -0.5,
                      cunning ? 5 : 0.5);
        close_lair(&trip);
    }
}

static void a_cunning_ambusher_springs_before_a_runner_is_past(void) {
    const course_text level = course_flat(80);
    for (uint32_t cunning = 0; cunning < 2; cunning++) {
        outing trip;
        open_lair(&trip, &level, cunning, 0);
        place_hero(&trip, 18, GROUND);
        const uint32_t foe = put(&trip, "ambusher", 33, GROUND);
        for (uint32_t tick = 0; tick < 2 * SECOND && !has_happened(&trip, GAME_EVENT_JUMPED, foe);
             tick++) {
            hold(&trip, GAME_RIGHT | GAME_RUN, 1);
        }
        CHECK_BETWEEN(trip.seen.hero->body.position.x, cunning ? 25 : 33, cunning ? 31 : 38);
        close_lair(&trip);
    }
}

/* ---- Posting ---- */

enum {
    HOME = 70,
    PIT = 100,
    LEAP = 52, /* the column at which he jumps, if he does */
};

/* The only foe is on a shelf far above his way, which ends in a pit. */
static course_text shelved(char foe) {
    course_text level = course_flat(130);
    course_draw(&level, '%', HOME - 2, 4, 5, 1);
    course_draw(&level, foe, HOME, 3, 1, 1);
    course_draw(&level, '-', PIT, GROUND, 16, 2);
    return level;
}

/* Runs right until he dies, and waits for the next life. Gives the feet of the foe as it woke. */
static lam_vec2 live_once(outing *trip, bool leaps, float *landing) {
    lam_vec2 woke = {0};
    const uint32_t hero = trip->seen.hero->id;
    for (uint32_t tick = 0; tick < 20 * SECOND && trip->seen.hero->id == hero; tick++) {
        const float x = trip->seen.hero->body.position.x;
        const game_backstage *stage = &trip->seen.backstage;
        woke = stage->sleeper_count > 0 && x < HOME ? stage->sleepers[0].feet : woke;
        hold(trip, GAME_RIGHT | GAME_RUN | (leaps && x > LEAP && x < LEAP + 6 ? GAME_JUMP : 0), 1);
        if (landing && x > LEAP && has_happened(trip, GAME_EVENT_LANDED, hero)) {
            *landing = trip->seen.hero->body.position.x;
        }
    }
    REQUIRE(trip->seen.hero->id != hero);
    return woke;
}

static bool is_home(lam_vec2 feet) {
    return feet.x == HOME + 0.5f && feet.y == 4;
}

static void a_foe_is_posted_on_his_old_route_for_three_lives_and_then_left_for_one(void) {
    const course_text level = shelved('g');
    outing trip;
    open_lair(&trip, &level, true, 0);
    for (uint32_t life = 0; life < 6; life++) {
        const lam_vec2 feet = live_once(&trip, false, NULL);
        CHECK_INT(is_home(feet), life % 4 == 0);
        CHECK_NEAR(feet.y, life % 4 == 0 ? 4 : GROUND, 0);
    }
    close_lair(&trip);
}

static void nobody_is_posted_among_plain_foes_or_with_no_reach(void) {
    const course_text level = shelved('r');
    for (uint32_t cunning = 0; cunning < 2; cunning++) {
        outing trip;
        open_lair(&trip, &level, cunning, cunning ? OUTING_POSTING : 0);
        live_once(&trip, false, NULL);
        CHECK(is_home(live_once(&trip, false, NULL)));
        close_lair(&trip);
    }
}

static void a_post_just_beyond_where_he_landed_comes_first(void) {
    const course_text level = shelved('g');
    outing trip;
    open_lair(&trip, &level, true, 0);
    float landing = 0;
    live_once(&trip, true, &landing);
    const lam_vec2 feet = live_once(&trip, false, NULL);
    CHECK_NEAR(feet.y, GROUND, 0);
    CHECK_BETWEEN(feet.x, landing + 1.5f, landing + 4);
    close_lair(&trip);
}

static void no_post_bars_a_tunnel_and_a_foe_that_he_has_not_passed_stays(void) {
    course_text levels[] = {shelved('y'), shelved('y')};
    course_draw(&levels[0], '#', 20, 12, PIT - 20, 1);
    course_draw(&levels[1], '-', HOME - 14, GROUND, 12, 2);
    for (uint32_t i = 0; i < LAM_COUNT(levels); i++) {
        outing trip;
        open_lair(&trip, &levels[i], true, 0);
        live_once(&trip, false, NULL);
        CHECK(is_home(live_once(&trip, false, NULL)));
        close_lair(&trip);
    }
}

static void the_overseer_carries_on_from_a_save(void) {
    const course_text level = shelved('g');
    outing trip;
    open_lair(&trip, &level, true, 0);
    live_once(&trip, true, NULL);
    check_a_copy_carries_on(&trip, GAME_RIGHT | GAME_RUN, 2 * SECOND);
    CHECK_NEAR(trip.seen.backstage.sleepers[0].feet.y, GROUND, 0);
    close_lair(&trip);
}

static void check_posting(const outing *trip, const game_posting *posting) {
    const game_backstage *stage = &trip->seen.backstage;
    const float edge = trip->seen.sight.screen.most.x;
    bool is_taken = false;
    for (uint32_t i = 0; i < stage->sleeper_count; i++) {
        is_taken |= stage->sleepers[i].spawn == posting->sleeper &&
                    stage->sleepers[i].feet.x == (float)posting->column + 0.5f;
    }
    for (uint32_t i = 0; i < stage->thing_count; i++) {
        is_taken |= stage->things[i].spawn == posting->sleeper + 1 && stage->things[i].age == 0;
    }
    CHECK(is_taken);
    CHECK((float)posting->column > edge && stage->spawns[posting->sleeper].feet.x > edge + 1);
    for (int32_t column = posting->column - 2; column <= posting->column + 2; column++) {
        CHECK(model_tile_at(&stage->tiles.map, column, posting->row + 1) >= MODEL_PLATFORM);
        for (int32_t row = posting->row - 2; row <= posting->row; row++) {
            CHECK(!model_is_solid(model_tile_at(&stage->tiles.map, column, row)));
        }
    }
}

static void in_any_level_each_posting_is_unseen_roomy_and_within_the_rules(void) {
    uint32_t postings = 0;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        const course_text level = course_make(seed, 200);
        outing trip;
        REQUIRE(outing_open(
            &trip, &(outing_def){level.text, NULL, "clumsy", seed, 3, true, .alone = true}));
        while (trip.seen.phase != GAME_ENDED && trip.seen.tick < (uint64_t)20 * SECOND) {
            REQUIRE(outing_step(&trip));
            for (uint32_t i = 0; i < trip.match->controls.posting_count; i++, postings++) {
                check_posting(&trip, &trip.match->controls.postings[i]);
            }
        }
        close_lair(&trip);
    }
    CHECK(postings > 0);
}

int main(void) {
    const test_case cases[] = {
        TEST(each_foe_on_foot_steps_out_from_under_him),
        TEST(the_landing_that_they_foresee_is_where_and_when_he_lands),
        TEST(a_heap_of_foes_spreads_out),
        TEST(a_walker_gives_ground_and_turns_on_him_at_the_last_moment_at_its_own_pace),
        TEST(a_cunning_thrower_throws_at_where_he_will_land),
        TEST(a_cunning_ambusher_springs_before_a_runner_is_past),
        TEST(a_foe_is_posted_on_his_old_route_for_three_lives_and_then_left_for_one),
        TEST(nobody_is_posted_among_plain_foes_or_with_no_reach),
        TEST(a_post_just_beyond_where_he_landed_comes_first),
        TEST(no_post_bars_a_tunnel_and_a_foe_that_he_has_not_passed_stays),
        TEST(the_overseer_carries_on_from_a_save),
        TEST(in_any_level_each_posting_is_unseen_roomy_and_within_the_rules),
    };
    return test_run(cases, LAM_COUNT(cases));
}
