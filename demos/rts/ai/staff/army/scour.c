/* The task `scour`: the hunt for the last buildings. The force splits into parties, and each that
 * has nothing to do is sent where none has looked for longest. */
#include "camp.h"

static const float party_range = 10; /* within which idle units go together */
static const float apart = 14;       /* between two parties' goals */
static const float site_bonus = 3;
static const float long_ago = 300; /* seconds, beyond which all places are as stale */
static const float just_seen = 20;
static const float nearby = 20; /* added to every distance, so that a stale place draws from afar */
enum {
    MOST_PARTIES = 10,
    LATTICE = 3, /* tiles between the places that are weighed */
};

typedef struct hunt {
    const camp *army;
    const charts *maps;
    lam_random *random;
    lam_vec2 from;
    lam_vec2 taken[MOST_PARTIES];
    uint32_t taken_count;
    lam_vec2 best;
    float best_score;
} hunt;

static void compile(lam_compiler *compiler, const void *settings, void *plan) {
    (void)settings;
    camp_compile_task(compiler, NULL, plan);
}

static bool is_taken(const hunt *search, lam_vec2 place) {
    bool taken = false;
    for (uint32_t i = 0; !taken && i < search->taken_count; i++) {
        taken = camp_is_within(search->taken[i], place, apart);
    }
    return taken;
}

/* With no chart of the fog it can only guess. */
static void weigh(hunt *search, lam_vec2 place, float bonus) {
    const float distance = camp_distance(search->from, place);
    const float score =
        bonus * (charts_are_kept(search->maps)
                     ? (lam_min(charts_unseen_for(search->maps, place), long_ago) - just_seen) /
                           (distance + nearby)
                     : lam_random_unit(search->random) / (1 + (bonus - 1) * 0.97f) *
                           (float)(distance > apart));
    if (score > search->best_score && !is_taken(search, place) &&
        ways_is_reachable(search->army, place)) {
        search->best_score = score;
        search->best = place;
    }
}

static void weigh_all(hunt *search) {
    const model_map *map = search->army->office->map;
    for (uint32_t i = 0; i < map->site_count; i++) {
        weigh(search, map->sites[i].position, site_bonus);
    }
    for (int32_t row = 1; row < map->rows; row += LATTICE) {
        for (int32_t column = 1; column < map->columns; column += LATTICE) {
            if (model_ground_at(map, (lam_cell){column, row}) == MODEL_GRASS) {
                weigh(search, (lam_vec2){(float)column + 0.5f, (float)row + 0.5f}, 1);
            }
        }
    }
}

static lam_result update(lam_turn *turn, const void *plan) {
    const camp_task *task = plan;
    lam_self *self = lam_turn_self(turn);
    hunt search = {task->army, task->army->maps, lam_turn_random(turn)};
    census_band band;
    camp_muster_own(task, self, &band);
    const uint32_t size = 1 + band.count / MOST_PARTIES;
    uint32_t party = 0;
    for (uint32_t i = 0; i < band.count; i++) {
        const dispatch_own *told = &band.members[i]->told;
        if (told->order_count > 0) {
            if (search.taken_count < MOST_PARTIES && !is_taken(&search, told->order.position)) {
                search.taken[search.taken_count++] = told->order.position;
            }
        } else if (party == 0 || (party < size &&
                                  camp_is_within(told->thing.position, search.from, party_range))) {
            search.from = party == 0 ? told->thing.position : search.from;
            band.members[party++] = band.members[i];
        }
    }
    if (party > 0 && desk_slack(task->army->office->desk) >= 1) {
        weigh_all(&search);
    }
    if (search.best_score > 0) {
        band.count = party;
        band.room = 0;
        const game_order order = {GAME_ATTACK_MOVE,
                                  .position = ways_footing(task->army, search.best)};
        orders_keep(task, self, &band, &(orders_wish){order, CAMP_BODY, 0.5f});
    }
    return LAM_RESULT_RUNNING;
}

lam_status scour_register(camp *army) {
    const lam_task_kind scour = {"scour", NULL,   sizeof(camp_task), compile,
                                 NULL,    update, .serial = true,    .user = army};
    return lam_task_register(army->office->world, &scour);
}
