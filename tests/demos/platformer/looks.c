/* What the cast shows over seeded play, against what its bodies do. */
#include "outing.h"
#include "support/harness.h"

#include <lamina/addons/data/aseprite.h>
#include <lamina/base/number.h>

#include <stdio.h>
#include <string.h>

enum {
    MOST_BREEDS = 64,
    MOST_IDS = 4096,
    GUESTS = 3, /* breeds that drop into one yard, twice each */
    VISIT_TICKS = 200,
    STEADY_TICKS = 12, /* longer than any row lingers */
    LEAD_TICKS = 7,    /* and than any landing's clip takes to reach its contact */
};

typedef enum body_state {
    STANDING,
    WALKING,
    RISING,
    FALLING,
    BODY_STATES,
} body_state;

/* The clips that would be wrong for one that stays in each state. */
static const char *const wrong_clips[BODY_STATES] = {
    [STANDING] = " walk run jump fall fetch spin ",
    [WALKING] = " idle jump fall fidget_a fidget_b fidget_c ",
    [RISING] = " idle fall skid run fidget_a fidget_b fidget_c ",
    [FALLING] = " jump skid run fidget_a fidget_b fidget_c ",
};

typedef struct track {
    body_state state;
    uint32_t ticks; /* in that state */
} track;

typedef struct play {
    outing trip;
    lam_random dice;
    uint32_t buttons;
    track tracks[MOST_IDS];
} play;

static body_state state_of(const model_body *body) {
    if (!body->grounded) {
        return body->velocity.y < 0 ? RISING : FALLING;
    }
    const float speed = fabsf(body->velocity.x);
    return speed > 1.5f ? WALKING : speed == 0 ? STANDING : BODY_STATES;
}

static const char *clip_of(const play *run, uint32_t id) {
    const assembly *minds = run->trip.match->minds;
    return lam_world_name_text(assembly_world(minds), assembly_pose(minds, id, "body").clip);
}

static bool has_cue(const play *run, uint32_t id, const char *name) {
    uint32_t count;
    const assembly_cue *cues = assembly_cues(run->trip.match->minds, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (cues[i].thing == id && lam_name_equal(cues[i].name, lam_name_of(name))) {
            return true;
        }
    }
    return false;
}

static bool has_landed(const play *run, uint32_t id) {
    const game_observation *seen = &run->trip.seen;
    for (uint32_t i = 0; i < seen->event_count; i++) {
        if (seen->events[i].kind == GAME_EVENT_LANDED && seen->events[i].thing.id == id) {
            return true;
        }
    }
    return false;
}

/* One tick with a human's buttons. `guest`, unless it is NULL, wakes at the end of it. */
static void step(play *run, const game_spawn *guest) {
    platformer_match *match = run->trip.match;
    const assembly_seat seat = {true, run->buttons};
    REQUIRE(assembly_think(match->minds, &seat, &match->controls, NULL) == LAM_OK);
    game_step(match->game, &match->controls);
    REQUIRE(!guest || game_put(match->game, guest) != 0);
    run->trip.seen = game_observe(match->game);
    REQUIRE(assembly_observe(match->minds, &run->trip.seen, NULL) == LAM_OK);
}

/* A walled yard with steps, shelves and a high ledge, and power-ups. */
static play *open_yard(uint64_t seed) {
    static course_text yard;
    static play run;
    yard = course_flat(60);
    course_draw(&yard, 'X', 30, 0, 1, 14);
    course_draw(&yard, 'X', 8, 13, 3, 1);
    course_draw(&yard, 'X', 20, 11, 2, 3);
    course_draw(&yard, '%', 12, 10, 5, 1);
    course_draw(&yard, '%', 14, 7, 5, 1);
    course_draw(&yard, 'U', 5, 10, 2, 1);
    memset(&run, 0, sizeof run);
    run.dice = lam_random_make(seed, 0);
    REQUIRE(outing_open(&run.trip,
                        &(outing_def){yard.text, .seed = seed, .lives = 99, .cunning = seed % 2}));
    /* The bot would go on planning behind the human's back, which only costs time. */
    REQUIRE(assembly_switch_layer(run.trip.match->minds, "behavior", false) == LAM_OK);
    return &run;
}

static void mash(play *run) {
    if (lam_random_chance(&run->dice, 0.06f)) {
        const uint32_t ways[] = {0, GAME_LEFT, GAME_RIGHT, GAME_RIGHT};
        run->buttons = ways[lam_random_below(&run->dice, LAM_COUNT(ways))] |
                       (lam_random_next(&run->dice) & (GAME_JUMP | GAME_RUN | GAME_THROW));
    }
}

static const lam_sheet *sheet_of(lam_draft *draft, const char *breed) {
    char path[1024];
    lam_format(path, sizeof path, "%s/art/%s.json", DATA_FOLDER, breed);
    const lam_sheet *sheet = lam_aseprite_load(draft, path);
    REQUIRE(sheet != NULL);
    return sheet;
}

/* Where the view's own sheet has a tag of the clip's name, the frame must be one of it. */
static void check_look(play *run, const game_thing *thing, const lam_sheet *sheet) {
    const model_breed *breed = &run->trip.seen.breeds[thing->breed];
    REQUIRE(thing->id < MOST_IDS);
    track *was = &run->tracks[thing->id];
    const body_state state = state_of(&thing->body);
    const bool is_new = was->ticks == 0;
    *was = (track){state, state == was->state ? was->ticks + 1 : 1};
    if (is_new) {
        return; /* its mind has yet to run */
    }
    const char *clip = clip_of(run, thing->id);
    const uint32_t frame = assembly_pose(run->trip.match->minds, thing->id, "body").frame;
    const lam_sheet_tag *tag = lam_sheet_find_tag(sheet, clip);
    char word[LAM_NAME_LENGTH + 2];
    lam_format(word, sizeof word, " %s ", clip);
    const bool is_steady = was->ticks > STEADY_TICKS && state != BODY_STATES &&
                           breed->mover.gravity > 0 && sheet->tag_count > 1;
    const bool lacks_flight =
        state >= RISING && lam_sheet_find_tag(sheet, "fall") && strstr(" idle walk ", word);
    if (*clip == '\0' || frame >= sheet->frame_count ||
        (tag && (frame < tag->from || frame > tag->to)) ||
        (is_steady && (lacks_flight || strstr(wrong_clips[state], word)))) {
        printf("# %s shows '%s', frame %u, in state %d\n", breed->name, clip, (unsigned)frame,
               (int)state);
        REQUIRE(false);
    }
}

static void every_breed_shows_a_clip_that_suits_what_its_body_does(void) {
    lam_draft draft = {0};
    const lam_sheet *sheets[MOST_BREEDS] = {0};
    for (uint32_t first = 0, count = 1; first < count; first += GUESTS) {
        play *run = open_yard(first);
        const game_observation *seen = &run->trip.seen;
        count = seen->breed_count;
        REQUIRE(count <= MOST_BREEDS);
        for (uint32_t tick = 0; tick < 2 * GUESTS * VISIT_TICKS; tick++) {
            const game_spawn guest = {(first + tick / VISIT_TICKS % GUESTS) % count,
                                      {lam_random_range(&run->dice, 22.5f, 28), 4},
                                      -1};
            const bool is_guest = !strstr("hero ghost companion", seen->breeds[guest.breed].name);
            mash(run);
            step(run, is_guest && tick % VISIT_TICKS == 0 ? &guest : NULL);
            for (uint32_t i = 0; i < seen->backstage.thing_count; i++) {
                const game_thing *thing = &seen->backstage.things[i];
                const lam_sheet **sheet = &sheets[thing->breed];
                *sheet = *sheet ? *sheet : sheet_of(&draft, seen->breeds[thing->breed].name);
                check_look(run, thing, *sheet);
            }
        }
        for (uint32_t breed = first; breed < first + GUESTS && breed < count; breed++) {
            CHECK(sheets[breed] || strcmp(seen->breeds[breed].name, "ghost") == 0);
        }
        CHECK_INT(run->trip.reports, 0);
        outing_close(&run->trip);
    }
    lam_draft_release(&draft);
}

/* The hero's poses come from one sheet, and the view draws them from any of these. */
static void the_heros_sheets_are_laid_out_alike(void) {
    lam_draft draft = {0};
    const lam_sheet *hero = sheet_of(&draft, "hero");
    const char *const others[] = {"hero_powered", "hero_armed", "ghost"};
    for (uint32_t i = 0; i < LAM_COUNT(others) * hero->tag_count; i++) {
        const lam_sheet_tag *tag = &hero->tags[i / LAM_COUNT(others)];
        const lam_sheet_tag *twin =
            lam_sheet_find_tag(sheet_of(&draft, others[i % LAM_COUNT(others)]), tag->name);
        CHECK(twin && twin->from == tag->from && twin->to == tag->to);
    }
    lam_draft_release(&draft);
}

/* No clip can lead up to a landing at the top of a jump, or one that a late change of buttons
 * brings.
 */
static void the_hero_makes_contact_on_the_tick_that_he_lands(void) {
    uint32_t foreseen = 0, landings = 0, met = 0;
    for (uint64_t seed = 0; seed < 4; seed++) {
        play *run = open_yard(seed);
        uint32_t falling = 0, held = 0;
        for (uint32_t tick = 0; tick < 3000; tick++) {
            const uint32_t before = run->buttons;
            mash(run);
            held = run->buttons == before ? held + 1 : 0;
            step(run, NULL);
            const game_thing *hero = run->trip.seen.hero;
            const bool landed = has_landed(run, hero->id);
            const bool contact = has_cue(run, hero->id, "contact");
            if (held >= LEAD_TICKS && (falling >= LEAD_TICKS || !landed)) {
                CHECK_INT(contact, landed);
                foreseen += landed;
            }
            landings += landed;
            met += landed && contact;
            falling = hero->body.velocity.y > 0 ? falling + 1 : 0;
        }
        outing_close(&run->trip);
    }
    printf("# contact met %u of %u landings, and all %u that were foreseen\n", (unsigned)met,
           (unsigned)landings, (unsigned)foreseen);
    CHECK(foreseen >= 50 && met >= landings * 8 / 10);
}

static void the_boss_strikes_on_the_tick_that_it_lands(void) {
    uint32_t slams = 0;
    for (uint64_t seed = 0; seed < 2; seed++) {
        play *run = open_yard(seed);
        const game_observation *seen = &run->trip.seen;
        const uint32_t boss = (uint32_t)game_breed_named(seen->breeds, seen->breed_count, "boss");
        game_thing was = {0};
        for (uint32_t tick = 0; tick < 3000; tick++) {
            step(run, was.id == 0 ? &(game_spawn){boss, {15, 14}, -1} : NULL);
            game_thing now = {0};
            for (uint32_t i = 0; i < seen->backstage.thing_count; i++) {
                now = seen->backstage.things[i].breed == boss ? seen->backstage.things[i] : now;
            }
            const bool slammed = has_landed(run, now.id) && was.body.velocity.y > 15;
            CHECK_INT(has_cue(run, now.id, "impact"), slammed);
            slams += slammed;
            was = now;
        }
        outing_close(&run->trip);
    }
    CHECK(slams >= 4);
}

int main(void) {
    const test_case cases[] = {
        TEST(every_breed_shows_a_clip_that_suits_what_its_body_does),
        TEST(the_heros_sheets_are_laid_out_alike),
        TEST(the_hero_makes_contact_on_the_tick_that_he_lands),
        TEST(the_boss_strikes_on_the_tick_that_it_lands),
    };
    return test_run(cases, LAM_COUNT(cases));
}
