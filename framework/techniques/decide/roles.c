/* Places are filled one at a time, each by the best chain of moves: a role takes someone from a
 * second, which takes someone from a third, and the last takes someone who had none. If the cast
 * was the best for the places before, it is then the best for these.
 */
#include <lamina/techniques/decide/roles.h>

/* Worth is counted in whole numbers, since rounding could make a ring of moves seem a gain. Each
 * rank outweighs the sum of those below it over all candidates. */
enum {
    SCORE_BITS = 38,
    UNCHANGED_BITS = 9,
    PINNED_BIT = 57,
};

#define NO_WAY INT64_MIN

typedef struct cast {
    const lam_casting *casting;
    double scale;
    int64_t stickiness;
    uint8_t roles[LAM_MAX_CANDIDATES];
} cast;

/* The best single move into a role, from one other or from none. */
typedef struct move {
    int64_t gain;
    uint32_t candidate;
} move;

static float score_of(const lam_casting *casting, uint32_t candidate, uint32_t role) {
    return casting->scores[(size_t)candidate * casting->role_count + role - 1];
}

static int64_t to_worth(const cast *work, float score) {
    return (int64_t)((double)score * work->scale) * (1 << UNCHANGED_BITS);
}

static int64_t worth_of(const cast *work, uint32_t candidate, uint32_t role) {
    if (role == 0) {
        return 0;
    }
    const lam_candidate *was = &work->casting->candidates[candidate];
    const int64_t worth = to_worth(work, score_of(work->casting, candidate, role));
    const int64_t pin = was->pinned ? (int64_t)1 << PINNED_BIT : 0;
    return was->role == role ? worth + work->stickiness + pin + 1 : worth;
}

static void find_moves(const cast *work, move (*moves)[LAM_MAX_ROLES + 1]) {
    const lam_casting *casting = work->casting;
    for (uint32_t to = 1; to <= casting->role_count; to++) {
        for (uint32_t from = 0; from <= casting->role_count; from++) {
            moves[to][from] = (move){NO_WAY};
        }
    }
    for (uint32_t i = 0; i < casting->candidate_count; i++) {
        const uint32_t from = work->roles[i];
        const int64_t now = worth_of(work, i, from);
        for (uint32_t to = 1; to <= casting->role_count; to++) {
            if (to != from && isfinite(score_of(casting, i, to))) {
                const int64_t gain = worth_of(work, i, to) - now;
                moves[to][from] = gain > moves[to][from].gain ? (move){gain, i} : moves[to][from];
            }
        }
    }
}

/* False if nobody can be found for the place. */
static bool fill_place(cast *work, uint32_t role) {
    const uint32_t count = work->casting->role_count;
    move moves[LAM_MAX_ROLES + 1][LAM_MAX_ROLES + 1];
    find_moves(work, moves);

    /* For each role, the best way to give it one more, and where that one comes from. */
    int64_t best[LAM_MAX_ROLES + 1] = {0};
    uint32_t source[LAM_MAX_ROLES + 1] = {0};
    for (uint32_t to = 1; to <= count; to++) {
        best[to] = moves[to][0].gain;
    }
    for (bool improved = true; improved;) {
        improved = false;
        for (uint32_t to = 1; to <= count; to++) {
            for (uint32_t from = 1; from <= count; from++) {
                const int64_t gain = moves[to][from].gain;
                if (gain != NO_WAY && best[from] != NO_WAY && best[from] + gain > best[to]) {
                    best[to] = best[from] + gain;
                    source[to] = from;
                    improved = true;
                }
            }
        }
    }
    if (best[role] == NO_WAY) {
        return false;
    }
    for (uint32_t to = role; to != 0; to = source[to]) {
        work->roles[moves[to][source[to]].candidate] = (uint8_t)to;
    }
    return true;
}

/* Also finds the largest number in it. */
static lam_status check(const lam_casting *casting, float *largest, lam_error *error) {
    lam_status status =
        lam_list_check("role_count", casting->roles, casting->role_count, LAM_MAX_ROLES, error);
    if (status == LAM_OK && casting->candidate_count > 0) {
        status = lam_list_check("candidate_count", casting->candidates, casting->candidate_count,
                                LAM_MAX_CANDIDATES, error);
    }
    if (status != LAM_OK) {
        return status;
    }
    if (!(casting->stickiness >= 0) || isinf(casting->stickiness)) {
        return lam_error_set(error, LAM_INVALID, "stickiness must be a number, and not negative");
    }
    if (!casting->scores && casting->candidate_count > 0 && casting->role_count > 0) {
        return lam_error_set(error, LAM_INVALID, "a casting needs scores");
    }
    *largest = casting->stickiness;
    for (uint32_t role = 1; role <= casting->role_count; role++) {
        const lam_role_need *need = &casting->roles[role - 1];
        if (need->least > need->most) {
            return lam_error_set(error, LAM_INVALID, "role %u needs at least %u, but at most %u",
                                 role, need->least, need->most);
        }
        for (uint32_t i = 0; i < casting->candidate_count; i++) {
            const float score = score_of(casting, i, role);
            if (!(score < INFINITY)) {
                return lam_error_set(error, LAM_INVALID,
                                     "the score of candidate %u for role %u is NaN or infinity",
                                     i + 1, role);
            }
            *largest = isfinite(score) && fabsf(score) > *largest ? fabsf(score) : *largest;
        }
    }
    return LAM_OK;
}

lam_status lam_roles_assign(const lam_casting *casting, lam_error *error) {
    if (!casting) {
        return lam_error_set(error, LAM_INVALID, "lam_roles_assign needs a casting");
    }
    float largest = 0;
    const lam_status status = check(casting, &largest, error);
    if (status != LAM_OK) {
        return status;
    }
    int exponent = 0;
    frexpf(largest, &exponent);
    cast work = {casting, ldexp(1, SCORE_BITS - exponent)};
    work.stickiness = to_worth(&work, casting->stickiness);
    uint32_t filled[LAM_MAX_ROLES] = {0};
    for (uint32_t round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < casting->role_count; i++) {
            const uint32_t wanted = round == 0 ? casting->roles[i].least : casting->roles[i].most;
            while (filled[i] < wanted && fill_place(&work, i + 1)) {
                filled[i]++;
            }
        }
    }
    for (uint32_t i = 0; i < casting->candidate_count; i++) {
        casting->candidates[i].role = work.roles[i];
    }
    return LAM_OK;
}

uint32_t lam_roles_short(const lam_casting *casting) {
    for (uint32_t role = 1; casting && role <= casting->role_count; role++) {
        uint32_t holders = 0;
        for (uint32_t i = 0; i < casting->candidate_count; i++) {
            holders += casting->candidates[i].role == role;
        }
        if (holders < casting->roles[role - 1].least) {
            return role;
        }
    }
    return 0;
}
