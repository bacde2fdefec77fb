/* A match in which the test plays the hero, and watches the foes' minds. */
#ifndef TESTS_PLATFORMER_LAIR_H
#define TESTS_PLATFORMER_LAIR_H

#include "bot/outing.h"
#include "support/harness.h"

#include <lamina/lamina.h>

#include <math.h>
#include <string.h>

enum {
    SECOND = MODEL_TICK_RATE,
    GROUND = 14,
};

static inline lam_world *world_of(const outing *trip) {
    return assembly_world(trip->match->minds);
}

static inline void hold(outing *trip, uint32_t buttons, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        REQUIRE(outing_press(trip, (match_controls){buttons}));
    }
}

static inline void open_lair(outing *trip, const course_text *level, bool cunning,
                             uint32_t forgoes) {
    const outing_def def = {level->text, .lives = 9, .cunning = cunning, .forgoes = forgoes,
                            .alone = true};
    REQUIRE(outing_open(trip, &def));
}

static inline void close_lair(outing *trip) {
    CHECK_INT(trip->reports, 0);
    outing_close(trip);
}

static inline void place_hero(outing *trip, float x, float y) {
    game_place_hero(trip->match->game, lam_vec2_make(x, y), 3);
    hold(trip, 0, 1);
}

/* Wakes one of a breed, facing left, and returns its id. */
static inline uint32_t put(outing *trip, const char *breed, float x, float y) {
    const int32_t index = game_breed_named(trip->seen.breeds, trip->seen.breed_count, breed);
    REQUIRE(index >= 0);
    const uint32_t id = game_put(trip->match->game, &(game_spawn){(uint32_t)index, {x, y}, -1});
    REQUIRE(id != 0);
    hold(trip, 0, 1);
    return id;
}

/* Zeros if it is gone. */
static inline game_thing thing_of(const outing *trip, uint32_t id) {
    const game_backstage *stage = &trip->seen.backstage;
    for (uint32_t i = 0; i < stage->thing_count; i++) {
        if (stage->things[i].id == id) {
            return stage->things[i];
        }
    }
    return (game_thing){0};
}

static inline lam_vec2 place_of(const outing *trip, uint32_t id) {
    return thing_of(trip, id).body.position;
}

/* The id of the first that is awake of a breed, or 0. */
static inline uint32_t first_of(const outing *trip, const char *breed) {
    const game_backstage *stage = &trip->seen.backstage;
    for (uint32_t i = 0; i < stage->thing_count; i++) {
        if (strcmp(trip->seen.breeds[stage->things[i].breed].name, breed) == 0) {
            return stage->things[i].id;
        }
    }
    return 0;
}

/* In the last tick. */
static inline bool has_happened(const outing *trip, game_event_kind kind, uint32_t id) {
    for (uint32_t i = 0; i < trip->seen.event_count; i++) {
        if (trip->seen.events[i].kind == kind && trip->seen.events[i].thing.id == id) {
            return true;
        }
    }
    return false;
}

static inline void copy_part(outing *from, outing *to, void (*transfer)(void *, lam_archive *)) {
    static const lam_archive_format format = {"TEST", 1, "test"};
    lam_writer bytes = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &bytes);
    transfer(from->match, &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    REQUIRE(lam_archive_begin_load(&archive, &format, bytes.bytes, bytes.size, NULL) == LAM_OK);
    transfer(to->match, &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    lam_writer_release(&bytes);
}

/* A new match that is restored from this one must think the same for as long as the buttons are
 * held. */
static inline void check_a_copy_carries_on(outing *trip, uint32_t buttons, uint32_t ticks) {
    outing copy;
    REQUIRE(outing_open(&copy, &trip->def));
    copy_part(trip, &copy, match_functions().transfer);
    lam_writer bytes = {0};
    CHECK_INT(lam_world_save(world_of(trip), &bytes), LAM_OK);
    CHECK_INT(lam_world_restore(world_of(&copy), bytes.bytes, bytes.size), LAM_OK);
    lam_writer_release(&bytes);
    copy_part(trip, &copy, match_functions().transfer_ai);
    hold(trip, buttons, ticks);
    hold(&copy, buttons, ticks);
    CHECK(lam_world_hash(world_of(trip)) == lam_world_hash(world_of(&copy)));
    close_lair(&copy);
}

#endif
