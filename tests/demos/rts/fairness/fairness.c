/* The player's AI does not cheat: matches that differ only under its fog are played alike. */
#include "cases.h"

#include <lamina/core/fact.h>
#include <lamina/core/snapshot.h>

void open_bout(bout *played, const bout_def *def) {
    const bool opened = bout_open(played, def);
    CHECK_TEXT(opened ? "" : played->error.message, "");
    REQUIRE(opened);
}

void show_sights(bout *played) {
    rts_match *match = played->match;
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        const game_sight seen = game_observe(match->game, side);
        const game_sight foe = game_observe(match->game, side == 0);
        assembly_refresh(match->sides[side].minds, &seen, side < GAME_PLAYERS ? &foe : NULL);
    }
}

lam_vec2 between_starts(const bout *played, float share) {
    const model_site *sites = played->match->level->map.sites;
    const uint32_t own = game_observe(played->match->game, 0).start;
    return lam_vec2_advance(sites[own].position,
                            lam_vec2_subtract(sites[1 - own].position, sites[own].position), share);
}

uint32_t put_near(bout *played, uint32_t side, const char *kind, uint32_t count, lam_vec2 place) {
    game_session *game = played->match->game;
    const model_rules *rules = game_observe(game, side).rules;
    const int32_t index = model_kind_named(rules, kind);
    REQUIRE(index >= 0);
    uint32_t last = 0;
    for (uint32_t turn = 0; count > 0; turn++) {
        REQUIRE(turn < 500);
        const lam_vec2 spiral = lam_vec2_advance(place, lam_vec2_from_angle(2.4f * (float)turn),
                                                 0.6f * sqrtf((float)turn));
        last = game_put(game, side, (uint32_t)index, model_snap(&rules->kinds[index], spiral));
        count -= last != 0;
    }
    show_sights(played);
    return last;
}

void play_tick(bout *played) {
    if (played->game.match.step(played->match, &(shell_turn){0}, &played->error) != LAM_OK) {
        CHECK_TEXT(played->error.message, "");
        REQUIRE(false);
    }
}

static void add(lam_archive *archive, const lam_table *table, const void *values, size_t count) {
    lam_archive_number(archive, count);
    lam_archive_values(archive, table, (void *)(uintptr_t)values, count); /* NOLINT: only read */
}

uint64_t hash_commands(const game_commands *commands) {
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    add(&archive, &game_command_table, commands->items, commands->count);
    return archive.hash;
}

static uint64_t hash_sight(const bout *played) {
    const game_sight seen = game_observe(played->match->game, 0);
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    add(&archive, &game_stock_table, &seen.stock, 1);
    add(&archive, &game_thing_table, seen.own, seen.slot_count);
    add(&archive, &game_thing_table, seen.others, seen.other_count);
    add(&archive, &game_thing_table, seen.memories, seen.memory_count);
    add(&archive, &game_event_table, seen.events, seen.event_count);
    lam_archive_number(&archive, seen.shot_count);
    return archive.hash;
}

static bool do_alike(const bout *first, const bout *second) {
    const game_deed *ones = first->match->controls.deeds[0],
                    *others = second->match->controls.deeds[0];
    bool alike = true;
    for (uint32_t i = 0; i < game_observe(first->match->game, 0).slot_count; i++) {
        alike &= ones[i].velocity.x == others[i].velocity.x &&
                 ones[i].velocity.y == others[i].velocity.y && ones[i].act == others[i].act &&
                 ones[i].target == others[i].target && ones[i].outcome == others[i].outcome;
    }
    return alike;
}

static bool think_alike(const bout *first, const bout *second) {
    return lam_world_hash(assembly_world(first->match->sides[0].minds)) ==
           lam_world_hash(assembly_world(second->match->sides[0].minds));
}

/* Judged by distances alone, so that a leak in the game's own fog shows too: whether one of the
 * player's things is near a thing that the other match has otherwise, or not at all. */
static bool is_near_a_difference(const bout *played, const bout *other) {
    const game_sight player = game_observe(played->match->game, 0);
    const float margin = 2; /* for rounding to tiles, and for the age of the fog */
    for (uint32_t side = 1; side < GAME_SIDES; side++) {
        const game_sight these = game_observe(played->match->game, side);
        const game_sight those = game_observe(other->match->game, side);
        for (uint32_t i = 0; i < these.slot_count; i++) {
            const game_thing *thing = &these.own[i];
            const bool differs =
                thing->id != 0 && (i >= those.slot_count ||
                                   !lam_table_equal(&game_thing_table, thing, &those.own[i]));
            for (const game_thing *own = player.own;
                 differs && own < player.own + player.slot_count; own++) {
                if (own->id != 0 &&
                    model_gap(own->position, 0, &player.rules->kinds[thing->kind],
                              thing->position) < player.rules->kinds[own->kind].sight + margin) {
                    return true;
                }
            }
        }
    }
    return false;
}

typedef enum secret {
    NO_SECRET,
    UNITS,
    BUILDINGS,
    STOCK,
    TECHNOLOGY,
    SECRETS
} secret;

static void hide(bout *played, secret what) {
    game_session *game = played->match->game;
    const lam_vec2 yard = between_starts(played, 0.94f);
    if (what == UNITS) {
        put_near(played, 1, "heavy", 8, yard);
    } else if (what == BUILDINGS) {
        put_near(played, 1, "barracks", 1, yard);
        put_near(played, 1, "tower", 2, yard);
    } else if (what != NO_SECRET) {
        const model_techs all =
            (model_techs)((1ull << game_observe(game, 1).rules->tech_count) - 1);
        game_grant(game, 1, what == STOCK ? 3000 : 0, what == STOCK ? 3000 : 0,
                   what == STOCK ? 0 : all);
        show_sights(played);
    }
}

/* The tick at which each first differed from the match with no secret, or 0. */
typedef struct verdict {
    uint32_t sight, mind, deeds, commands;
    bool was_near; /* to something that differed, when its sight first did */
} verdict;

typedef void peeking(bout *played);

static void note(uint32_t *first, uint32_t tick, bool alike) {
    *first = *first != 0 || alike ? *first : tick;
}

/* Plays the secrets from 1 to `last` beside the plain match, each until its commands differ. */
static void play_pairs(secret last, peeking *peek, uint32_t seconds, verdict *verdicts) {
    static bout bouts[SECRETS];
    for (secret i = 0; i <= last; i++) {
        open_bout(&bouts[i], &(bout_def){"layered", "layered", .seed = 3});
        hide(&bouts[i], i);
        verdicts[i] = (verdict){0};
    }
    for (uint32_t tick = 1, going = last; going > 0 && tick <= seconds * SECOND; tick++) {
        for (secret i = 1; i <= last; i++) {
            verdict *so_far = &verdicts[i];
            const bool is_first_seen = so_far->sight == 0 && so_far->commands == 0 &&
                                       hash_sight(&bouts[i]) != hash_sight(&bouts[0]);
            if (is_first_seen) {
                so_far->sight = tick;
                so_far->was_near = is_near_a_difference(&bouts[i], &bouts[0]) ||
                                   is_near_a_difference(&bouts[0], &bouts[i]);
            }
            /* The worlds are as the last tick left them. */
            if (so_far->mind == 0 && (is_first_seen || tick % (5 * SECOND) == 2)) {
                note(&so_far->mind, tick - 1, think_alike(&bouts[i], &bouts[0]));
            }
        }
        for (secret i = 0; i <= last; i++) {
            if (verdicts[i].commands == 0) {
                if (peek) {
                    peek(&bouts[i]);
                }
                play_tick(&bouts[i]);
                note(&verdicts[i].deeds, tick, do_alike(&bouts[i], &bouts[0]));
                note(&verdicts[i].commands, tick,
                     hash_commands(&bouts[i].match->controls.commands[0]) ==
                         hash_commands(&bouts[0].match->controls.commands[0]));
                going -= verdicts[i].commands != 0;
                if (verdicts[i].commands != 0) {
                    note(&verdicts[i].mind, tick, think_alike(&bouts[i], &bouts[0]));
                }
            }
        }
    }
    for (secret i = 0; i <= last; i++) {
        bout_close(&bouts[i]);
    }
}

static bool comes_before_sight(const verdict *found, uint32_t tick) {
    return tick != 0 && (found->sight == 0 || tick < found->sight);
}

static void what_lies_under_the_fog_changes_no_decision_until_it_is_seen(void) {
    verdict verdicts[SECRETS];
    play_pairs(TECHNOLOGY, NULL, 400, verdicts);
    for (const verdict *found = verdicts + 1; found < verdicts + SECRETS; found++) {
        printf("# secret %d: seen at tick %u; commands differ at %u\n", (int)(found - verdicts),
               (unsigned)found->sight, (unsigned)found->commands);
        CHECK(found->sight > 15 * SECOND && found->was_near);
        CHECK(found->mind >= found->sight);
        CHECK(found->commands >= found->sight);
        CHECK(!comes_before_sight(found, found->deeds));
    }
}

static void see_every_foe(bout *played) {
    static game_thing others[2 * GAME_MAX_SLOTS];
    game_sight seen = game_observe(played->match->game, 0);
    const game_sight foe = game_observe(played->match->game, 1);
    uint32_t count = 0;
    for (uint32_t i = 0; i < foe.slot_count; i++) {
        others[count] = foe.own[i];
        count += foe.own[i].id != 0;
    }
    for (uint32_t i = 0; i < seen.other_count; i++) {
        others[count] = seen.others[i];
        count += game_side_of(seen.others[i].id) == GAME_WILD;
    }
    seen.others = others;
    seen.other_count = count;
    assembly_refresh(played->match->sides[0].minds, &seen, NULL);
}

/* Too slight to change a command soon. */
static void sense_the_foes_supply(bout *played) {
    assembly *minds = played->match->sides[0].minds;
    lam_world *world = assembly_world(minds);
    const uint32_t upkeep = game_observe(played->match->game, 1).stock.upkeep;
    lam_fact_set_float(world, assembly_general(minds), lam_fact_find(world, "guile"),
                       0.5f + (float)upkeep * 1e-6f);
}

static void an_ai_that_peeks_is_caught(void) {
    verdict verdicts[SECRETS];
    play_pairs(UNITS, see_every_foe, 60, verdicts);
    CHECK(verdicts[UNITS].commands != 0 && !verdicts[UNITS].was_near);
    play_pairs(UNITS, sense_the_foes_supply, 6, verdicts);
    CHECK(comes_before_sight(&verdicts[UNITS], verdicts[UNITS].mind));
}

int main(void) {
    const test_case cases[] = {
        TEST(what_lies_under_the_fog_changes_no_decision_until_it_is_seen),
        TEST(an_ai_that_peeks_is_caught),
        TEST(the_dispatches_alone_give_the_same_commands),
        TEST(the_charts_show_towers_losses_and_fronts_and_go_blank_without_location),
    };
    return test_run(cases, LAM_COUNT(cases));
}
