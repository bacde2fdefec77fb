/* Both sides get random orders, among random rocks, water and buildings. MUDDLES=N plays more. */
#include "cases.h"

#include <lamina/base/random.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 56,
    BANDS = 4, /* of each side; the first is of workers */
    SECONDS = 60,
};

static lam_vec2 any_place(lam_random *random) {
    const float x = lam_random_range(random, 3, SIDE - 3);
    return AT(x, lam_random_range(random, 3, SIDE - 3));
}

static fray *open_rough(lam_random *random, uint64_t seed) {
    char tiles[SIDE][SIDE + 1] = {0};
    const char *picture[SIDE + 1] = {0};
    for (int32_t row = 0; row < SIDE; row++) {
        memset(tiles[row], '.', SIDE);
        picture[row] = tiles[row];
    }
    for (uint32_t bar = 0; bar < 30; bar++) {
        const lam_vec2 start = any_place(random);
        const lam_vec2 way = lam_vec2_from_angle(lam_random_range(random, 0, LAM_TAU));
        for (uint32_t step = lam_random_below(random, 28); step-- > 0;) {
            const lam_vec2 place = lam_vec2_advance(start, way, (float)step / 2);
            if (place.x >= 0 && place.x < SIDE - 1 && place.y >= 0 && place.y < SIDE) {
                memset(&tiles[(int32_t)place.y][(int32_t)place.x], bar % 2 ? '#' : '~', 2);
            }
        }
    }
    return fray_open(&(fray_def){{picture, .seed = seed}});
}

static uint32_t put_anywhere(fray *fight, lam_random *random, uint32_t side, const char *kind) {
    uint32_t id = 0;
    while (id == 0) {
        const lam_vec2 place = any_place(random);
        if (model_ground_at(&fight->stage->level.map,
                            (lam_cell){(int32_t)place.x, (int32_t)place.y}) == MODEL_GRASS) {
            id = game_put(fight->stage->game, side, scene_kind(fight->stage, kind), place);
        }
    }
    return id;
}

static fray_band levy(fray *fight, lam_random *random, uint32_t side, uint32_t band) {
    static const char *const kinds[] = {"light", "heavy", "ranged", "ranged", "heavy", "siege"};
    fray_band levied = {.count = 4 + lam_random_below(random, 12)};
    for (uint32_t i = 0; i < levied.count; i++) {
        const char *kind = band == 0 ? "worker" : kinds[lam_random_below(random, LAM_COUNT(kinds))];
        levied.ids[i] = put_anywhere(fight, random, side, kind);
    }
    return levied;
}

static game_order any_order(const fray *fight, lam_random *random, uint32_t side, uint32_t band,
                            uint32_t ore) {
    const game_sight seen = game_observe(fight->stage->game, side);
    game_order order = {.position = any_place(random)};
    order.shape = lam_random_below(random, GAME_WEDGE + 1);
    order.verb = GAME_MOVE + lam_random_below(random, band == 0 ? 5 : 3);
    order.kind = scene_kind(fight->stage, "depot");
    if (order.verb == GAME_ATTACK && seen.other_count > 0) {
        order.target = seen.others[lam_random_below(random, seen.other_count)].id;
    }
    order.target = order.verb == GAME_GATHER ? ore : order.target;
    return order;
}

static void muddle(uint64_t seed) {
    static const char *const buildings[] = {"base", "depot", "barracks", "tower", "wall", "wall"};
    lam_random random = lam_random_make(seed, 0);
    fray *fight = open_rough(&random, seed);
    uint32_t ores[6];
    fray_band bands[GAME_PLAYERS][BANDS];
    for (uint32_t i = 0; i < LAM_COUNT(ores); i++) {
        ores[i] = put_anywhere(fight, &random, GAME_WILD, "ore");
        put_anywhere(fight, &random, 0, buildings[i]);
        put_anywhere(fight, &random, 1, buildings[i]);
    }
    for (uint32_t i = 0; i < GAME_PLAYERS * BANDS; i++) {
        bands[i % 2][i / 2] = levy(fight, &random, i % 2, i / 2);
        game_grant(fight->stage->game, i % 2, 500, 500, 0);
    }
    for (uint32_t second = 0; second < SECONDS; second++) {
        const uint32_t side = second % 2, band = lam_random_below(&random, BANDS);
        if (second < SECONDS - 20 && fray_living(fight, &bands[side][band]) > 0) {
            const uint32_t ore = ores[lam_random_below(&random, LAM_COUNT(ores))];
            fray_command(fight, &bands[side][band], any_order(fight, &random, side, band, ore));
        }
        fray_play(fight, 1);
    }
    if (!CHECK_BETWEEN(lam_max(tally_of(fight, 0).longest_stall, tally_of(fight, 1).longest_stall),
                       0, 15)) {
        printf("# seed %u\n", (unsigned)seed);
    }
    fray_close(fight);
}

void nobody_stalls_under_random_orders_on_rough_ground(void) {
    const char *asked = getenv("MUDDLES");
    for (uint64_t seed = asked ? strtoull(asked, NULL, 10) : 1; seed > 0; seed--) {
        muddle(seed);
    }
}
