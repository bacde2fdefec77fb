/* Each plain foe's mind, their one view of the hero, and the boss. */
#include "lair.h"

#include <lamina/layers/tactics.h>

/* ---- The foes of text levels ---- */

static void walkers_keep_their_pace_turn_at_walls_and_only_minders_turn_at_ledges(void) {
    static const char *const breeds[] = {"walker", "walker", "snail", "burr", "minder"};
    static const char symbols[] = "gEkyr";
    course_text level = course_flat(40);
    for (int32_t i = 0; symbols[i]; i++) {
        course_draw(&level, '%', 10, 3 + 2 * i, 8, 1);
        course_draw(&level, '#', 10, 2 + 2 * i, 1, 1);
        course_draw(&level, symbols[i], 14, 2 + 2 * i, 1, 1);
    }
    outing trip;
    open_lair(&trip, &level, false, 0);
    REQUIRE(trip.seen.backstage.thing_count == 1 + LAM_COUNT(breeds));
    game_thing foes[LAM_COUNT(breeds)];
    memcpy(foes, trip.seen.backstage.things + 1, sizeof foes);
    hold(&trip, 0, SECOND / 2);
    for (uint32_t i = 0; i < LAM_COUNT(foes); i++) {
        CHECK_TEXT(trip.seen.breeds[foes[i].breed].name, breeds[((int)foes[i].home.y - 2) / 2]);
        CHECK_NEAR(place_of(&trip, foes[i].id).x, 14.5 - 3.3 / 2, 0.06);
    }
    hold(&trip, 0, SECOND);
    for (uint32_t i = 0; i < LAM_COUNT(foes); i++) {
        CHECK_NEAR(thing_of(&trip, foes[i].id).body.velocity.x, 3.3, 1e-4);
    }
    hold(&trip, 0, 5 * SECOND / 2);
    for (uint32_t i = 0; i < LAM_COUNT(foes); i++) {
        const model_body body = thing_of(&trip, foes[i].id).body;
        const bool minds_ledges = foes[i].id == first_of(&trip, "minder");
        CHECK_INT(body.velocity.x < 0, minds_ledges);
        CHECK_INT(fabsf(body.position.y - foes[i].home.y) < 0.01f, minds_ledges);
    }
    close_lair(&trip);
}

static void winged_foes_hop_again_as_they_land_and_keep_the_walkers_pace(void) {
    static const char *const breeds[] = {"hopper", "winged_snail", "winged_minder", "winged_burr"};
    course_text level = course_flat(40);
    for (int32_t i = 0; i < 4; i++) {
        course_draw(&level, "GKRY"[i], 20 + i, 13, 1, 1);
    }
    outing trip;
    open_lair(&trip, &level, false, 0);
    uint32_t hops[4] = {0}, resting[4] = {0};
    for (uint32_t tick = 0; tick < 3 * SECOND; tick++) {
        hold(&trip, 0, 1);
        for (uint32_t i = 0; i < 4; i++) {
            hops[i] += has_happened(&trip, GAME_EVENT_JUMPED, first_of(&trip, breeds[i]));
            resting[i] += thing_of(&trip, first_of(&trip, breeds[i])).body.grounded;
        }
    }
    for (uint32_t i = 0; i < 4; i++) {
        CHECK_BETWEEN(hops[i], 4, 5);
        CHECK_BETWEEN(resting[i], 0, hops[i] + 1);
        CHECK_NEAR(place_of(&trip, first_of(&trip, breeds[i])).x, 20.5 + i - 3 * 3.3, 0.1);
    }
    close_lair(&trip);
}

static void a_plant_rises_and_retracts_to_a_steady_beat(void) {
    course_text level = course_flat(40);
    course_draw(&level, 'T', 10, 11, 2, 3);
    outing trip;
    open_lair(&trip, &level, false, 0);
    const uint32_t plant = first_of(&trip, "plant");
    for (uint32_t beat = 0; beat < 6; beat++) {
        hold(&trip, 0, SECOND);
        CHECK_NEAR(place_of(&trip, plant).y, beat % 2 ? 10.5 : 11.5, 0.06);
        CHECK_NEAR(place_of(&trip, plant).x, 11, 0.01);
        hold(&trip, 0, SECOND / 2);
    }
    close_lair(&trip);
}

/* ---- The schemers ---- */

static void an_ambusher_lies_still_until_he_is_near_then_warns_springs_and_goes_home(void) {
    const course_text level = course_flat(60);
    outing trip;
    open_lair(&trip, &level, false, 0);
    place_hero(&trip, 22, GROUND);
    const uint32_t foe = put(&trip, "ambusher", 30, GROUND);
    hold(&trip, 0, SECOND);
    CHECK_NEAR(place_of(&trip, foe).x, 30, 1e-4);
    place_hero(&trip, 25, GROUND);
    uint32_t warning = 0;
    for (; warning < SECOND && !has_happened(&trip, GAME_EVENT_JUMPED, foe); warning++) {
        hold(&trip, 0, 1);
    }
    CHECK_BETWEEN(warning, 0.3 * SECOND, 0.45 * SECOND);
    hold(&trip, 0, SECOND);
    CHECK_INT(trip.seen.hero->health, 2);
    place_hero(&trip, 17, GROUND);
    hold(&trip, 0, 4 * SECOND);
    CHECK_NEAR(place_of(&trip, foe).x, 30, 0.4);
    close_lair(&trip);
}

static void a_thrower_hits_one_who_stands_still_and_backs_away_from_one_who_is_close(void) {
    const course_text level = course_flat(60);
    outing trip;
    open_lair(&trip, &level, false, 0);
    place_hero(&trip, 21, GROUND);
    const uint32_t foe = put(&trip, "thrower", 30, GROUND);
    hold(&trip, 0, 2 * SECOND);
    CHECK_INT(trip.seen.hero->health, 2);
    CHECK_NEAR(place_of(&trip, foe).x, 30, 0.2);
    place_hero(&trip, 27, GROUND);
    hold(&trip, 0, 3 * SECOND / 2);
    CHECK_BETWEEN(place_of(&trip, foe).x, 31, 34);
    close_lair(&trip);
}

static void a_flyer_shadows_him_from_above_and_then_dives(void) {
    const course_text level = course_flat(80);
    outing trip;
    open_lair(&trip, &level, false, 0);
    place_hero(&trip, 20, GROUND);
    const uint32_t foe = put(&trip, "flyer", 24, 6);
    hold(&trip, GAME_RIGHT, SECOND);
    hold(&trip, 0, SECOND - 5);
    const lam_vec2 hero = trip.seen.hero->body.position;
    CHECK(hero.x > 29);
    CHECK_NEAR(place_of(&trip, foe).x, hero.x, 1);
    CHECK_NEAR(place_of(&trip, foe).y, hero.y - 4.5f, 1);
    CHECK_INT(trip.seen.hero->health, 3);
    hold(&trip, 0, 3 * SECOND / 2);
    CHECK_INT(trip.seen.hero->health, 2);
    close_lair(&trip);
}

static void all_foes_know_of_the_hero_only_what_the_overseer_sees(void) {
    static const char *const breeds[] = {"walker", "hopper", "ambusher", "thrower",
                                         "flyer",  "hunter", "boss"};
    const course_text level = course_flat(60);
    for (uint32_t blind = 0; blind < 2; blind++) {
        outing trip;
        open_lair(&trip, &level, true, 0);
        lam_world *world = world_of(&trip);
        if (blind) {
            lam_archetype_switch_layer(world, lam_archetype_find(world, "overseer"), "perception",
                                       false);
        }
        place_hero(&trip, 20, GROUND);
        for (uint32_t i = 0; i < LAM_COUNT(breeds); i++) {
            const uint32_t foe = put(&trip, breeds[i], 28, GROUND);
            hold(&trip, 0, 2);
            const lam_agent agent = assembly_agent(trip.match->minds, foe);
            const float gap = lam_fact_get_float(world, agent, lam_fact_find(world, "gap"));
            CHECK_BETWEEN(gap, blind ? 1000 : 7, blind ? 1100 : 9);
            CHECK(!lam_fact_get(world, agent, lam_fact_find(world, "hero"), lam_percept_table()));
        }
        close_lair(&trip);
    }
}

/* ---- The boss ---- */

enum {
    ARENA = 30,
};

typedef struct bout {
    outing trip;
    course_text level;
    uint32_t boss;
    lam_random dice;
} bout;

static void open_bout(bout *fight, uint64_t seed, bool cunning) {
    fight->level = course_flat(ARENA);
    course_draw(&fight->level, '-', ARENA - 2, 13, 1, 1);
    fight->dice = lam_random_make(seed, 0);
    const outing_def def = {fight->level.text, .seed = seed, .cunning = cunning, .alone = true};
    REQUIRE(outing_open(&fight->trip, &def));
    place_hero(&fight->trip, 8, GROUND);
    fight->boss = put(&fight->trip, "boss", 18, GROUND);
}

static const char *request_of(const bout *fight) {
    const lam_world *world = world_of(&fight->trip);
    const lam_agent agent = assembly_agent(fight->trip.match->minds, fight->boss);
    return lam_world_name_text(world, lam_tactics_summarize(world, agent).request);
}

/* The hero turns up here and there, and is kept well. */
static void dodge(bout *fight) {
    if (fight->trip.seen.tick % (SECOND / 2) == 0) {
        place_hero(&fight->trip, 8 + (float)lam_random_below(&fight->dice, 14), GROUND);
    } else {
        hold(&fight->trip, 0, 1);
    }
}

static void drop_on_the_boss(bout *fight) {
    const lam_vec2 boss = place_of(&fight->trip, fight->boss);
    place_hero(&fight->trip, boss.x, boss.y - 1.1f);
    hold(&fight->trip, 0, 6);
}

/* Waits for a daze in which it is off its guard. */
static void land_a_blow(bout *fight) {
    const uint32_t health = thing_of(&fight->trip, fight->boss).health;
    for (uint32_t tick = 0; tick < 20 * SECOND; tick++) {
        const game_thing boss = thing_of(&fight->trip, fight->boss);
        if (!boss.guarded && boss.mercy == 0 && boss.age > 2 && fabsf(boss.body.velocity.x) < 1) {
            break;
        }
        dodge(fight);
    }
    drop_on_the_boss(fight);
    REQUIRE(thing_of(&fight->trip, fight->boss).health == health - 1);
}

/* What it is seen to do, until it has been dazed so many times: Roar, Charge, croUch, Leap, Throw,
 * Daze. */
static void watch(bout *fight, uint32_t dazes, char *moves, size_t room) {
    static const char *const requests[] = {"roar", "charge", "crouch", "dazed"};
    size_t count = 0;
    uint32_t held = 0;
    const char *last = request_of(fight);
    for (uint32_t tick = 0; tick < 60 * SECOND && dazes > 0 && count + 3 < room; tick++) {
        dodge(fight);
        const char *now = request_of(fight);
        const bool is_new = *now && strcmp(now, last) != 0;
        const bool leaps = has_happened(&fight->trip, GAME_EVENT_JUMPED, fight->boss);
        for (uint32_t i = 0; is_new && i < LAM_COUNT(requests); i++) {
            if (strcmp(now, requests[i]) == 0) {
                moves[count++] = "RCUD"[i];
                dazes -= i == 3;
            }
        }
        /* A tell lasts long enough to be answered. */
        if (is_new && (strcmp(last, "roar") == 0 || strcmp(last, "crouch") == 0)) {
            CHECK_BETWEEN(held, 0.55 * SECOND, 1.2 * SECOND);
        }
        if (leaps || has_happened(&fight->trip, GAME_EVENT_THREW, fight->boss)) {
            moves[count++] = leaps ? 'L' : 'T';
        }
        held = is_new ? 0 : held + 1;
        last = *now ? now : last;
    }
    moves[count] = '\0';
}

static void each_phase_of_the_boss_repeats_one_script_whatever_the_seed_and_the_hero_do(void) {
    /* Each from just after its second daze. */
    static const char *const rounds[] = {"RCDULD"
                                         "RCDULD",
                                         "TTTRCDULTTD"
                                         "TTTRCDULTTD",
                                         "ULTTULTTDTTTTRCRCD"
                                         "ULTTULTTDTTTTRCRCD"};
    for (uint64_t seed = 1; seed <= 2; seed++) {
        bout fight;
        open_bout(&fight, seed, seed == 2);
        for (uint32_t phase = 0; phase < LAM_COUNT(rounds); phase++) {
            char moves[64];
            watch(&fight, 2, moves, sizeof moves);
            watch(&fight, 4, moves, sizeof moves);
            CHECK_TEXT(moves, rounds[phase]);
            land_a_blow(&fight);
            land_a_blow(&fight);
        }
        CHECK_INT(first_of(&fight.trip, "boss"), 0);
        close_lair(&fight.trip);
    }
}

static void the_boss_parries_unless_it_is_dazed_and_carries_on_from_a_save(void) {
    bout fight;
    open_bout(&fight, 1, false);
    hold(&fight.trip, 0, 10);
    CHECK_TEXT(request_of(&fight), "roar");
    drop_on_the_boss(&fight);
    CHECK_INT(thing_of(&fight.trip, fight.boss).health, 6);
    CHECK(fight.trip.seen.hero->body.velocity.y < 0);
    land_a_blow(&fight);
    land_a_blow(&fight);
    hold(&fight.trip, 0, 2 * SECOND);
    check_a_copy_carries_on(&fight.trip, GAME_LEFT, 3 * SECOND);
    close_lair(&fight.trip);
}

static void a_foe_speaks_when_the_hero_is_hurt(void) {
    const course_text level = course_flat(40);
    outing trip;
    open_lair(&trip, &level, false, 0);
    place_hero(&trip, 20, GROUND);
    const uint32_t foe = put(&trip, "walker", 22, GROUND);
    hold(&trip, 0, SECOND);
    CHECK_INT(trip.seen.hero->health, 2);
    CHECK(*assembly_bark(trip.match->minds, foe));
    CHECK_CONTAINS("Weeded! Ooh, that'll wilt. Who's a big tough seed, then?",
                   assembly_bark(trip.match->minds, foe));
    close_lair(&trip);
}

int main(void) {
    const test_case cases[] = {
        TEST(walkers_keep_their_pace_turn_at_walls_and_only_minders_turn_at_ledges),
        TEST(winged_foes_hop_again_as_they_land_and_keep_the_walkers_pace),
        TEST(a_plant_rises_and_retracts_to_a_steady_beat),
        TEST(an_ambusher_lies_still_until_he_is_near_then_warns_springs_and_goes_home),
        TEST(a_thrower_hits_one_who_stands_still_and_backs_away_from_one_who_is_close),
        TEST(a_flyer_shadows_him_from_above_and_then_dives),
        TEST(all_foes_know_of_the_hero_only_what_the_overseer_sees),
        TEST(each_phase_of_the_boss_repeats_one_script_whatever_the_seed_and_the_hero_do),
        TEST(the_boss_parries_unless_it_is_dazed_and_carries_on_from_a_save),
        TEST(a_foe_speaks_when_the_hero_is_hurt),
    };
    return test_run(cases, LAM_COUNT(cases));
}
