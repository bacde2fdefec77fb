/* Covering needs by whole forces is a knapsack problem, so this looks for no optimum. It makes the
 * moves that the header lists, from the last assignment, which is what keeps orders steady.
 */
#include <lamina/techniques/decide/forces.h>

enum {
    /* Each move serves a weightier objective or shortens a way, so two or three rounds settle it.
     */
    MOST_ROUNDS = 16,
    NONE = LAM_MAX_TROOPS,
};

/* Objectives count from 1, and 0 is idle. */
typedef struct muster {
    const lam_deployment *given;
    uint8_t post[LAM_MAX_TROOPS];
    double held[LAM_MAX_OBJECTIVES + 1];
} muster;

static const lam_objective *aim_of(const muster *work, uint32_t aim) {
    return &work->given->objectives[aim - 1];
}

static size_t cell_of(const muster *work, uint32_t force, uint32_t aim) {
    return (size_t)force * work->given->objective_count + aim - 1;
}

static double power(const muster *work, uint32_t force, uint32_t aim) {
    const lam_deployment *given = work->given;
    if (aim == 0) {
        return 0;
    }
    const float suits = given->suitability ? given->suitability[cell_of(work, force, aim)] : 1;
    return (double)given->forces[force].strength * (double)suits;
}

static float distance(const muster *work, uint32_t force, uint32_t aim) {
    const lam_deployment *given = work->given;
    return given->distances ? given->distances[cell_of(work, force, aim)]
                            : lam_vec2_length(lam_vec2_subtract(given->forces[force].position,
                                                                aim_of(work, aim)->position));
}

static bool is_pinned(const muster *work, uint32_t force) {
    const lam_troop *given = &work->given->forces[force];
    return given->pinned && work->post[force] != 0 && work->post[force] == given->objective;
}

static double need_of(const muster *work, uint32_t aim) {
    return (double)aim_of(work, aim)->need;
}

static double least_of(const muster *work, uint32_t aim) {
    return (double)lam_min(aim_of(work, aim)->least, aim_of(work, aim)->need);
}

static double most_of(const muster *work, uint32_t aim) {
    return (double)lam_max(aim_of(work, aim)->most, aim_of(work, aim)->need);
}

static void send(muster *work, uint32_t force, uint32_t aim) {
    work->held[work->post[force]] -= power(work, force, work->post[force]);
    work->held[aim] += power(work, force, aim);
    work->post[force] = (uint8_t)aim;
}

/* The nearest idle force with at least this power there, and of no use to `unfit_for`. */
static uint32_t nearest_idle(const muster *work, uint32_t aim, double least, uint32_t unfit_for) {
    uint32_t best = NONE;
    float best_distance = 0;
    for (uint32_t i = 0; i < work->given->force_count; i++) {
        const double strength = work->post[i] == 0 ? power(work, i, aim) : 0;
        if (strength > 0 && strength >= least && power(work, i, unfit_for) == 0 &&
            (best == NONE || distance(work, i, aim) < best_distance)) {
            best = i;
            best_distance = distance(work, i, aim);
        }
    }
    return best;
}

typedef struct offer {
    uint32_t force, stand_in;
    uint32_t harm; /* 1 if it needs a stand-in, and 2 more if it is pinned */
    float distance;
} offer;

static offer offer_of(const muster *work, uint32_t force, uint32_t aim, bool has_idle) {
    const uint32_t from = work->post[force];
    offer made = {force, NONE, is_pinned(work, force) ? 2 : 0, distance(work, force, aim)};
    if (from == 0) {
        return made;
    }
    made.distance += work->given->stickiness;
    const double lack = need_of(work, from) - (work->held[from] - power(work, force, from));
    const float bar = aim_of(work, from)->weight * (1 + work->given->margin);
    if (lack > 0 && !(aim_of(work, aim)->weight > bar)) {
        const double missed = lack < power(work, force, from) ? lack : power(work, force, from);
        made.stand_in = has_idle ? nearest_idle(work, from, missed, aim) : NONE;
        made.force = made.stand_in == NONE ? NONE : force;
        made.harm++;
    }
    return made;
}

static offer best_offer(const muster *work, uint32_t aim) {
    bool has_idle = false; /* that could stand in */
    for (uint32_t i = 0; i < work->given->force_count && !has_idle; i++) {
        has_idle = work->post[i] == 0 && power(work, i, aim) == 0;
    }
    offer best = {NONE};
    for (uint32_t i = 0; i < work->given->force_count; i++) {
        if (work->post[i] == aim || power(work, i, aim) == 0) {
            continue;
        }
        const offer made =
            offer_of(work, i, aim, has_idle && (best.force == NONE || best.harm > 0));
        if (made.force != NONE && (best.force == NONE || made.harm < best.harm ||
                                   (made.harm == best.harm && made.distance < best.distance))) {
            best = made;
        }
    }
    return best;
}

static bool reinforce(muster *work, uint32_t aim) {
    if (work->held[aim] >= need_of(work, aim)) {
        return false;
    }
    muster tried = *work;
    bool moved = false;
    while (tried.held[aim] < need_of(work, aim)) {
        const offer best = best_offer(&tried, aim);
        if (best.force == NONE) {
            break;
        }
        if (best.stand_in != NONE) {
            send(&tried, best.stand_in, tried.post[best.force]);
        }
        send(&tried, best.force, aim);
        moved = true;
    }
    if (tried.held[aim] >= least_of(work, aim)) {
        *work = tried;
        return moved;
    }
    moved = false;
    for (uint32_t i = 0; i < work->given->force_count; i++) {
        if (work->post[i] == aim) {
            send(work, i, 0);
            moved = true;
        }
    }
    return moved;
}

/* Of those that it could lose and keep its `most`. */
static uint32_t farthest_surplus(const muster *work, uint32_t aim) {
    uint32_t worst = NONE;
    for (uint32_t i = 0; i < work->given->force_count; i++) {
        if (work->post[i] == aim && !is_pinned(work, i) &&
            work->held[aim] - power(work, i, aim) >= most_of(work, aim) &&
            (worst == NONE || distance(work, i, aim) >= distance(work, worst, aim))) {
            worst = i;
        }
    }
    return worst;
}

static bool trim(muster *work, uint32_t aim) {
    bool moved = false;
    for (uint32_t force; (force = farthest_surplus(work, aim)) != NONE; moved = true) {
        send(work, force, 0);
    }
    return moved;
}

static bool top_up(muster *work, uint32_t aim) {
    bool moved = false;
    while (work->held[aim] >= need_of(work, aim) && work->held[aim] < most_of(work, aim)) {
        const uint32_t force = nearest_idle(work, aim, 0, 0);
        if (force == NONE) {
            break;
        }
        send(work, force, aim);
        moved = true;
    }
    return moved;
}

static bool relieve(muster *work, uint32_t aim) {
    bool moved = false;
    uint32_t nearest = nearest_idle(work, aim, 0, 0);
    for (uint32_t i = 0; nearest != NONE && i < work->given->force_count; i++) {
        if (work->post[i] != aim || is_pinned(work, i)) {
            continue;
        }
        const float bar = distance(work, i, aim) - work->given->stickiness;
        const double missed = most_of(work, aim) - (work->held[aim] - power(work, i, aim));
        const uint32_t relief =
            distance(work, nearest, aim) < bar ? nearest_idle(work, aim, missed, 0) : NONE;
        if (relief != NONE && distance(work, relief, aim) < bar) {
            send(work, i, 0);
            send(work, relief, aim);
            nearest = nearest_idle(work, aim, 0, 0);
            moved = true;
        }
    }
    return moved;
}

static bool are_amounts(const float *numbers, size_t count) {
    for (size_t i = 0; numbers && i < count; i++) {
        if (!(numbers[i] >= 0) || isinf(numbers[i])) {
            return false;
        }
    }
    return true;
}

static lam_status refuse(lam_error *error, const char *noun, uint32_t index) {
    return lam_error_set(error, LAM_INVALID, "%s %u has a number that is negative or not finite",
                         noun, index + 1);
}

static lam_status check(const lam_deployment *given, lam_error *error) {
    const size_t row = given->objective_count;
    lam_status status = row == 0
                            ? LAM_OK
                            : lam_list_check("objective_count", given->objectives,
                                             given->objective_count, LAM_MAX_OBJECTIVES, error);
    if (status == LAM_OK && given->force_count > 0) {
        status =
            lam_list_check("force_count", given->forces, given->force_count, LAM_MAX_TROOPS, error);
    }
    if (status == LAM_OK && !are_amounts((const float[]){given->stickiness, given->margin}, 2)) {
        return lam_error_set(error, LAM_INVALID,
                             "stickiness and margin must be numbers, and not negative");
    }
    for (uint32_t i = 0; status == LAM_OK && i < row; i++) {
        const lam_objective *aim = &given->objectives[i];
        if (!are_amounts((const float[]){aim->weight, aim->need, aim->least, aim->most}, 4) ||
            !lam_vec2_is_finite(aim->position)) {
            return refuse(error, "objective", i);
        }
    }
    for (uint32_t i = 0; status == LAM_OK && i < given->force_count; i++) {
        if (!are_amounts(&given->forces[i].strength, 1) ||
            !lam_vec2_is_finite(given->forces[i].position) ||
            (given->suitability && !are_amounts(given->suitability + i * row, row)) ||
            (given->distances && !are_amounts(given->distances + i * row, row))) {
            return refuse(error, "force", i);
        }
    }
    return status;
}

/* Lists those that have weight, the weightiest first, and returns how many. */
static uint32_t rank(const muster *work, uint8_t *order) {
    uint32_t count = 0;
    for (uint32_t aim = 1; aim <= work->given->objective_count; aim++) {
        const float weight = aim_of(work, aim)->weight;
        if (weight > 0) {
            uint32_t at = count++;
            for (; at > 0 && aim_of(work, order[at - 1])->weight < weight; at--) {
                order[at] = order[at - 1];
            }
            order[at] = (uint8_t)aim;
        }
    }
    return count;
}

lam_status lam_troops_assign(const lam_deployment *deployment, lam_error *error) {
    const lam_status status =
        deployment ? check(deployment, error)
                   : lam_error_set(error, LAM_INVALID, "lam_troops_assign needs a deployment");
    if (!deployment || status != LAM_OK) {
        return status;
    }
    muster work = {deployment};
    for (uint32_t i = 0; i < deployment->force_count; i++) {
        const uint32_t aim = deployment->forces[i].objective;
        if (aim <= deployment->objective_count && power(&work, i, aim) > 0 &&
            aim_of(&work, aim)->weight > 0) {
            send(&work, i, aim);
        }
    }
    static bool (*const moves[])(muster *, uint32_t) = {reinforce, trim, top_up, relieve};
    uint8_t order[LAM_MAX_OBJECTIVES];
    const uint32_t count = rank(&work, order);
    bool moved = true;
    for (uint32_t round = 0; moved && round < MOST_ROUNDS; round++) {
        moved = false;
        for (uint32_t move = 0; move < LAM_COUNT(moves); move++) {
            for (uint32_t i = 0; i < count; i++) {
                moved |= moves[move](&work, order[i]);
            }
        }
    }
    /* Afresh, or what rounding has left behind would pass for a force. */
    double held[LAM_MAX_OBJECTIVES + 1] = {0};
    for (uint32_t i = 0; i < deployment->force_count; i++) {
        held[work.post[i]] += power(&work, i, work.post[i]);
    }
    for (uint32_t aim = 1; aim <= deployment->objective_count; aim++) {
        deployment->objectives[aim - 1].strength = (float)held[aim];
    }
    for (uint32_t i = 0; i < deployment->force_count; i++) {
        deployment->forces[i].pinned = is_pinned(&work, i);
        deployment->forces[i].objective = work.post[i];
    }
    return LAM_OK;
}
