#include <lamina/techniques/decide/effort.h>

#include <lamina/base/maths.h>

#include <float.h>

/* Credit is summed from many small parts, so it may fall a rounding short of a price that the funds
 * cover. */
static const float rounding = 1e-5f;

const lam_table *lam_effort_goal_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_effort_goal, weight, LAM_FLOAT),
        LAM_FIELD(lam_effort_goal, least, LAM_FLOAT),
        LAM_FIELD(lam_effort_goal, most, LAM_FLOAT),
        LAM_FIELD(lam_effort_goal, price, LAM_FLOAT),
        LAM_FIELD(lam_effort_goal, limit, LAM_FLOAT),
        LAM_FIELD(lam_effort_goal, credit, LAM_FLOAT),
        LAM_FIELD(lam_effort_goal, share, LAM_FLOAT),
    };
    static const lam_table table = LAM_TABLE(lam_effort_goal, fields);
    return &table;
}

static double cap_of(const lam_effort_goal *goal) {
    return (double)lam_or_default(goal->most, 1);
}

static lam_status check(const lam_effort_goal *goals, uint32_t count, lam_error *error) {
    const lam_status status =
        count == 0 ? LAM_OK : lam_list_check("count", goals, count, LAM_MAX_EFFORT_GOALS, error);
    for (uint32_t i = 0; status == LAM_OK && i < count; i++) {
        const lam_effort_goal *goal = &goals[i];
        /* Paying a price that lam_effort_next() let pass may leave a rounding's debt. */
        const float numbers[] = {goal->weight, goal->least, goal->most,
                                 goal->price,  goal->limit, fabsf(goal->credit)};
        for (uint32_t j = 0; j < LAM_COUNT(numbers); j++) {
            if (!(numbers[j] >= 0) || isinf(numbers[j])) {
                return lam_error_set(error, LAM_INVALID,
                                     "the %s of goal %u must be a number, and not negative",
                                     lam_effort_goal_table()->fields[j].name, i + 1);
            }
        }
        if (goal->most > 1 || (double)goal->least > cap_of(goal)) {
            return lam_error_set(error, LAM_INVALID,
                                 "goal %u must have least <= most <= 1, but has %g and %g", i + 1,
                                 (double)goal->least, cap_of(goal));
        }
    }
    return status;
}

/* ---- Filling: each gets its weight times one level, but within its bounds ---- */

typedef struct vessel {
    double weight, least, most;
} vessel;

static double held_at(const vessel *one, double level) {
    const double wanted = one->weight * level;
    return wanted < one->least ? one->least : wanted > one->most ? one->most : wanted;
}

static double total_at(const vessel *all, uint32_t count, double level) {
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += held_at(&all[i], level);
    }
    return total;
}

/* The total is linear between the levels at which a vessel meets a bound. */
static double level_for(const vessel *all, uint32_t count, double amount) {
    double below = 0;
    double above = (double)INFINITY;
    for (uint32_t i = 0; i < 2 * count; i++) {
        const vessel *one = &all[i / 2];
        const double level = one->weight > 0 ? (i % 2 ? one->most : one->least) / one->weight : 0;
        if (level > below && level < above) {
            *(total_at(all, count, level) < amount ? &below : &above) = level;
        }
    }
    if (isinf(above)) {
        return below;
    }
    const double low = total_at(all, count, below);
    const double high = total_at(all, count, above);
    return high > low ? below + (above - below) * (amount - low) / (high - low) : below;
}

lam_status lam_effort_share(lam_effort_goal *goals, uint32_t count, lam_error *error) {
    const lam_status status = check(goals, count, error);
    if (status != LAM_OK) {
        return status;
    }
    vessel all[LAM_MAX_EFFORT_GOALS] = {{0}};
    double floors = 0;
    for (uint32_t i = 0; i < count; i++) {
        all[i] = (vessel){(double)goals[i].weight, (double)goals[i].least, cap_of(&goals[i])};
        floors += all[i].least;
    }
    const double level = floors < 1 ? level_for(all, count, 1) : 0;
    for (uint32_t i = 0; i < count; i++) {
        goals[i].share = (float)(held_at(&all[i], level) / (floors > 1 ? floors : 1));
    }
    return LAM_OK;
}

static float room_of(const lam_effort_goal *goal) {
    return goal->limit > 0 ? lam_max(goal->limit, goal->price) : goal->price > 0 ? FLT_MAX : 0;
}

lam_status lam_effort_fund(lam_effort_goal *goals, uint32_t count, float funds, lam_error *error) {
    if (!(funds >= 0) || isinf(funds)) {
        return lam_error_set(error, LAM_INVALID, "the funds must be a number, and not negative");
    }
    const lam_status status = lam_effort_share(goals, count, error);
    if (status != LAM_OK) {
        return status;
    }
    double held = 0;
    for (uint32_t i = 0; i < count; i++) {
        goals[i].credit = lam_clamp(goals[i].credit, 0, room_of(&goals[i]));
        held += (double)goals[i].credit;
    }
    const double spare = (double)funds - held;
    vessel all[LAM_MAX_EFFORT_GOALS] = {{0}};
    for (uint32_t i = 0; i < count; i++) {
        const double room = (double)(room_of(&goals[i]) - goals[i].credit);
        all[i] = (vessel){(double)goals[i].share, 0, room < spare ? room : spare};
    }
    const double level = spare > 0 ? level_for(all, count, spare) : 0;
    for (uint32_t i = 0; spare != 0 && i < count; i++) {
        const double credit = (double)goals[i].credit;
        goals[i].credit =
            (float)(spare > 0 ? credit + held_at(&all[i], level) : credit * (double)funds / held);
    }
    return LAM_OK;
}

uint32_t lam_effort_next(const lam_effort_goal *goals, uint32_t count) {
    uint32_t best = 0;
    for (uint32_t i = 0; goals && i < count; i++) {
        if (goals[i].price > 0 && goals[i].credit >= goals[i].price * (1 - rounding) &&
            (best == 0 || goals[i].share > goals[best - 1].share)) {
            best = i + 1;
        }
    }
    return best;
}
