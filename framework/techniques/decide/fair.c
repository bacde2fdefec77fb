/* A shuffled bag, kept as what each outcome is owed so that the weights may change at any draw. */
#include <lamina/techniques/decide/fair.h>

#include <math.h>

enum {
    /* One draw, in the units of shares and debts. Percentages, thirds and sevenths divide it, and
     * it is coarse enough to hide a float's error, so that 0.7f is exactly 70%. */
    WHOLE = 1260000,
    MOST_OWED = LAM_MAX_FAIR_OUTCOMES * WHOLE,
};

static const lam_field round_fields[] = {
    LAM_FIELD(lam_fair_round, drawn, LAM_UINT16),
    LAM_FIELD(lam_fair_round, offset, LAM_UINT16),
};
static const lam_table round_table = LAM_TABLE(lam_fair_round, round_fields);

static const lam_field tally_fields[] = {
    LAM_FIELD(lam_fair_tally, owed, LAM_INT),
    LAM_FIELD(lam_fair_tally, streak, LAM_UINT32),
};
static const lam_table tally_table = LAM_TABLE(lam_fair_tally, tally_fields);

static const lam_field fair_fields[] = {
    LAM_FIELD_STRUCT(lam_fair, round, &round_table),
    LAM_FIELD_STRUCT(lam_fair, tallies, &tally_table),
};
static const lam_table fair_table = LAM_TABLE(lam_fair, fair_fields);

const lam_table *lam_fair_round_table(void) {
    return &round_table;
}

const lam_table *lam_fair_tally_table(void) {
    return &tally_table;
}

const lam_table *lam_fair_table(void) {
    return &fair_table;
}

typedef struct bag {
    lam_fair_tally *tallies;
    uint32_t count;
    int64_t left;                          /* draws in this round, the next included */
    int64_t shares[LAM_MAX_FAIR_OUTCOMES]; /* which add up to WHOLE */
    int64_t due[LAM_MAX_FAIR_OUTCOMES];    /* whole draws that each should still get in the round */
} bag;

static double usable(float weight) {
    return isfinite(weight) && weight > 0 ? (double)weight : 0;
}

/* Returns false if no outcome has any weight. */
static bool share_out(const float *weights, uint32_t count, int64_t *shares) {
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += usable(weights[i]);
    }
    double sum = 0;
    int64_t given = 0;
    for (uint32_t i = 0; total > 0 && i < count; i++) {
        sum += usable(weights[i]);
        shares[i] = (int64_t)round(sum / total * WHOLE) - given;
        given += shares[i];
    }
    return total > 0;
}

/* `count` if the odds add up to nothing. */
static uint32_t draw_by(const int64_t *odds, uint32_t count, lam_random *random) {
    int64_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += odds[i];
    }
    int64_t rest = lam_random_below(random, (uint32_t)total);
    uint32_t index = 0;
    while (index < count && rest >= odds[index]) {
        rest -= odds[index++];
    }
    return index;
}

static int32_t within_limits(int64_t owed) {
    return (int32_t)(owed < -MOST_OWED ? -MOST_OWED : owed > MOST_OWED ? MOST_OWED : owed);
}

/* Debts add up to zero until an outcome loses its weight or is edited away. The rest then share
 * what it leaves, or their rounds would never come out even again. */
static void settle_debts(const bag *from) {
    int64_t sum = 0;
    for (uint32_t i = 0; i < from->count; i++) {
        from->tallies[i].owed = from->shares[i] > 0 ? from->tallies[i].owed : 0;
        sum += from->tallies[i].owed;
    }
    for (uint32_t i = 0; i < from->count; i++) {
        from->tallies[i].owed =
            within_limits(from->tallies[i].owed - sum * from->shares[i] / WHOLE);
    }
}

static int64_t need_of(const bag *from, uint32_t index) {
    return from->tallies[index].owed + from->shares[index] * from->left;
}

/* Rounds the running total of needs rather than each need, so that the draws due add up to those
 * left. With one offset for the whole round, a draw lowers only the drawn outcome's number. */
static void count_due(bag *from, uint16_t offset) {
    int64_t sum = (int64_t)offset * WHOLE / (UINT16_MAX + 1);
    int64_t counted = 0;
    for (uint32_t i = 0; i < from->count; i++) {
        const int64_t need = from->shares[i] > 0 ? need_of(from, i) : 0;
        sum += need;
        const int64_t floor = sum / WHOLE - (sum % WHOLE < 0);
        from->due[i] = floor > counted ? floor - counted : 0;
        counted = floor;
    }
}

/* The greatest whole number below twice the mean streak of plain dice, and at least 2. */
static int64_t longest_streak(int64_t share) {
    const int64_t longest = share < WHOLE ? (2 * (int64_t)WHOLE - 1) / (WHOLE - share) : UINT32_MAX;
    return longest > 2 ? longest : 2;
}

static bool may_come(const bag *from, uint32_t index) {
    return from->shares[index] > 0 &&
           from->tallies[index].streak < longest_streak(from->shares[index]);
}

static uint32_t neediest(const bag *from) {
    uint32_t best = from->count;
    for (uint32_t i = 0; i < from->count; i++) {
        if (may_come(from, i) && (best == from->count || need_of(from, i) > need_of(from, best))) {
            best = i;
        }
    }
    return best;
}

static uint32_t draw(bag *from, lam_random *random) {
    for (uint32_t i = 0; i < from->count; i++) {
        const int64_t others = from->left - from->due[i];
        if (!may_come(from, i)) {
            from->due[i] = 0;
        } else if (others >= 0 && from->due[i] > longest_streak(from->shares[i]) * others) {
            return i; /* put off any longer, its draws could not be broken into short streaks */
        }
    }
    const uint32_t drawn = draw_by(from->due, from->count, random);
    return drawn < from->count ? drawn : neediest(from);
}

uint32_t lam_fair_pick(lam_fair_round *round, lam_fair_tally *tallies, const float *weights,
                       uint32_t count, lam_random *random) {
    bag from = {tallies, count};
    if (count > LAM_MAX_FAIR_OUTCOMES || !share_out(weights, count, from.shares)) {
        return count;
    }
    bool has_streak = false;
    for (uint32_t i = 0; i < count; i++) {
        /* Only the last outcome is on a streak, whatever a save says, so some other may come. */
        tallies[i].streak = has_streak || from.shares[i] == WHOLE ? 0 : tallies[i].streak;
        has_streak = has_streak || tallies[i].streak > 0;
    }
    if (round->drawn == 0 || round->drawn >= LAM_FAIR_ROUND) {
        *round = (lam_fair_round){0, (uint16_t)lam_random_next(random)};
        settle_debts(&from);
    }
    from.left = LAM_FAIR_ROUND - round->drawn++;
    count_due(&from, round->offset);
    const uint32_t drawn = draw(&from, random);
    for (uint32_t i = 0; i < count; i++) {
        tallies[i].owed =
            within_limits(tallies[i].owed + from.shares[i] - (i == drawn ? WHOLE : 0));
        tallies[i].streak = i == drawn ? tallies[i].streak + 1 : 0;
    }
    return drawn;
}

bool lam_fair_roll(lam_fair *fair, float chance, lam_random *random) {
    if (!(chance > 0 && chance < 1)) {
        return chance >= 1;
    }
    const float weights[] = {chance, 1 - chance};
    return lam_fair_pick(&fair->round, fair->tallies, weights, 2, random) == 0;
}

uint32_t lam_plain_pick(const float *weights, uint32_t count, lam_random *random) {
    int64_t shares[LAM_MAX_FAIR_OUTCOMES] = {0};
    return count <= LAM_MAX_FAIR_OUTCOMES && share_out(weights, count, shares)
               ? draw_by(shares, count, random)
               : count;
}
