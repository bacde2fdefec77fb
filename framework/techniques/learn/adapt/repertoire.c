#include "../checks.h"

#include <lamina/base/maths.h>
#include <lamina/techniques/learn/repertoire.h>

#include <float.h>

#define TOTAL LAM_REPERTOIRE_TOTAL
#define USUAL_RATE 0.1f /* the mean is of about the last ten rewards */

static const lam_archive_format format = {"LAMS", 1, "repertoire"};

/* What a save holds comes first. */
enum {
    LEARNED_FIELDS = 4
};

static const lam_field fields[] = {
    LAM_FIELD(lam_repertoire, frozen, LAM_BOOL),
    LAM_FIELD(lam_repertoire, count, LAM_UINT32),
    LAM_FIELD(lam_repertoire, weights, LAM_UINT32),
    LAM_FIELD(lam_repertoire, usual, LAM_FLOAT),
    LAM_FIELD(lam_repertoire, least, LAM_UINT32),
    LAM_FIELD(lam_repertoire, most, LAM_UINT32),
    LAM_FIELD(lam_repertoire, rate, LAM_FLOAT),
    LAM_FIELD(lam_repertoire, break_even, LAM_FLOAT),
};
static const lam_table learned_table = {"learned", sizeof(lam_repertoire), fields, LEARNED_FIELDS};

const lam_table *lam_repertoire_table(void) {
    static const lam_table table = LAM_TABLE(lam_repertoire, fields);
    return &table;
}

/* A struct that was loaded by its table may hold anything. */
static uint32_t count_of(const lam_repertoire *repertoire) {
    return repertoire->count < LAM_MAX_REPERTOIRE ? repertoire->count : LAM_MAX_REPERTOIRE;
}

static bool has(uint64_t set, uint32_t option) {
    return (set & LAM_OPTION(option)) != 0;
}

static int64_t bounded(const lam_repertoire *repertoire, int64_t weight) {
    if (weight < repertoire->least) {
        return repertoire->least;
    }
    return weight > repertoire->most ? repertoire->most : weight;
}

/* Returns how much of the amount the bounds let through. */
static int64_t shift(lam_repertoire *repertoire, uint32_t option, int64_t amount) {
    const int64_t before = repertoire->weights[option];
    repertoire->weights[option] = (uint32_t)bounded(repertoire, before + amount);
    return repertoire->weights[option] - before;
}

/* Shares an amount evenly among those of a set that have room, and returns what is left over. Each
 * pass either places it all or fills an option. */
static int64_t spread(lam_repertoire *repertoire, uint64_t among, int64_t amount) {
    for (uint32_t pass = 0; amount != 0 && pass <= count_of(repertoire); pass++) {
        uint32_t open[LAM_MAX_REPERTOIRE];
        uint32_t count = 0;
        for (uint32_t i = 0; i < count_of(repertoire); i++) {
            if (has(among, i) &&
                repertoire->weights[i] != (amount > 0 ? repertoire->most : repertoire->least)) {
                open[count++] = i;
            }
        }
        int64_t unoffered = amount;
        for (uint32_t i = 0; i < count; i++) {
            const int64_t part = unoffered / (count - i);
            unoffered -= part;
            amount -= shift(repertoire, open[i], part);
        }
    }
    return amount;
}

static void take_up(lam_repertoire *repertoire, const double *weights) {
    double sum = 0;
    for (uint32_t i = 0; i < count_of(repertoire); i++) {
        sum += weights[i];
    }
    int64_t lacking = TOTAL;
    for (uint32_t i = 0; i < count_of(repertoire); i++) {
        const int64_t scaled = sum > 0 ? (int64_t)(weights[i] / sum * TOTAL) : 0;
        repertoire->weights[i] = (uint32_t)bounded(repertoire, scaled);
        lacking -= repertoire->weights[i];
    }
    spread(repertoire, LAM_ALL_OPTIONS, lacking);
}

void lam_repertoire_adopt(lam_repertoire *repertoire, const uint32_t *weights) {
    double given[LAM_MAX_REPERTOIRE] = {0};
    for (uint32_t i = 0; i < count_of(repertoire); i++) {
        given[i] = weights[i];
    }
    take_up(repertoire, given);
}

lam_status lam_repertoire_define(lam_repertoire *repertoire, const lam_repertoire_def *def,
                                 lam_error *error) {
    if (!repertoire || !def) {
        return lam_error_set(error, LAM_INVALID,
                             "lam_repertoire_define needs a repertoire and a definition");
    }
    if (def->count == 0 || def->count > LAM_MAX_REPERTOIRE) {
        return lam_error_set(error, LAM_INVALID, "a repertoire has 1 to %d options, not %u",
                             LAM_MAX_REPERTOIRE, def->count);
    }
    const float equal = 1 / (float)def->count;
    const float least = lam_or_default(def->least, equal / 5);
    const float most = lam_or_default(def->most, 1);
    if (!lami_check_range("least", (double)least, 0, (double)equal, error) ||
        !lami_check_range("most", (double)most, (double)equal, 1, error) ||
        !lami_check_range("rate", (double)def->rate, 0, 1, error) ||
        !lami_check_range("break_even", (double)def->break_even, 0, 1, error)) {
        return LAM_INVALID;
    }
    double weights[LAM_MAX_REPERTOIRE] = {0};
    for (uint32_t i = 0; i < def->count; i++) {
        weights[i] = def->weights ? (double)def->weights[i] : 1;
        if (!(weights[i] > 0 && weights[i] <= (double)FLT_MAX)) {
            return lam_error_set(error, LAM_INVALID,
                                 "the weight of option %u is %g, but must be above 0 and finite", i,
                                 weights[i]);
        }
    }
    /* Rounding must leave room for equal shares, and no weight at 0. */
    const uint32_t equal_below = TOTAL / def->count;
    const uint32_t equal_above = (TOTAL + def->count - 1) / def->count;
    *repertoire =
        (lam_repertoire){.count = def->count,
                         .usual = 0.5f,
                         .least = (uint32_t)lam_clamp(least * TOTAL, 1, (float)equal_below),
                         .most = (uint32_t)lam_max(most * TOTAL, (float)equal_above),
                         .rate = lam_or_default(def->rate, equal / 5),
                         .break_even = def->break_even};
    take_up(repertoire, weights);
    return LAM_OK;
}

float lam_repertoire_share(const lam_repertoire *repertoire, uint32_t option) {
    return option < count_of(repertoire) ? (float)repertoire->weights[option] / TOTAL : 0;
}

uint32_t lam_repertoire_pick(const lam_repertoire *repertoire, uint64_t among, lam_random *random) {
    uint32_t sum = 0;
    for (uint32_t i = 0; i < count_of(repertoire); i++) {
        sum += has(among, i) ? repertoire->weights[i] : 0;
    }
    uint32_t roll = lam_random_below(random, sum);
    for (uint32_t i = 0; i < count_of(repertoire); i++) {
        const uint32_t weight = has(among, i) ? repertoire->weights[i] : 0;
        if (roll < weight) {
            return i;
        }
        roll -= weight;
    }
    return count_of(repertoire);
}

uint64_t lam_repertoire_draw(const lam_repertoire *repertoire, uint64_t among, uint32_t size,
                             lam_random *random) {
    uint64_t script = 0;
    for (uint32_t i = 0; i < size; i++) {
        const uint32_t option = lam_repertoire_pick(repertoire, among & ~script, random);
        if (option >= count_of(repertoire)) {
            break;
        }
        script |= LAM_OPTION(option);
    }
    return script;
}

void lam_repertoire_reward(lam_repertoire *repertoire, uint64_t used, float reward) {
    const uint32_t count = count_of(repertoire);
    used &= count < LAM_MAX_REPERTOIRE ? LAM_OPTION(count) - 1 : LAM_ALL_OPTIONS;
    if (repertoire->frozen || isnan(reward) || used == 0) {
        return;
    }
    reward = lam_clamp(reward, 0, 1);
    const float gain =
        repertoire->rate * (reward - lam_or_default(repertoire->break_even, repertoire->usual));
    const int64_t amount = fabsf(gain) <= 1 ? (int64_t)(gain * TOTAL) : 0;
    int64_t moved = 0;
    for (uint32_t i = 0; i < count_of(repertoire); i++) {
        moved += has(used, i) ? shift(repertoire, i, amount) : 0;
    }
    spread(repertoire, used, spread(repertoire, ~used, -moved));
    repertoire->usual = lam_clamp(lam_lerp(repertoire->usual, reward, USUAL_RATE), 0, 1);
}

lam_status lam_repertoire_save(const lam_repertoire *repertoire, lam_writer *writer,
                               lam_error *error) {
    if (!repertoire || !writer) {
        return lam_error_set(error, LAM_INVALID,
                             "lam_repertoire_save needs a repertoire and a writer");
    }
    lam_repertoire copy = *repertoire;
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, writer);
    lam_archive_values(&archive, &learned_table, &copy, 1);
    return lam_archive_finish(&archive, error);
}

lam_status lam_repertoire_load(lam_repertoire *repertoire, const void *bytes, size_t size,
                               const lam_allocator *allocator, lam_error *error) {
    if (!repertoire || repertoire->count == 0) {
        return lam_error_set(error, LAM_INVALID, "define the repertoire before loading it");
    }
    lam_repertoire loaded = *repertoire;
    lam_archive archive;
    lam_archive_begin_load(&archive, &format, bytes, size, allocator);
    lam_archive_values(&archive, &learned_table, &loaded, 1);
    if (loaded.count != repertoire->count) {
        lam_archive_fail(&archive, LAM_BAD_DATA, "the saved repertoire has %u options, not %u",
                         loaded.count, repertoire->count);
    }
    lami_archive_require(&archive, &format, lami_is_share(loaded.usual));
    const lam_status status = lam_archive_finish(&archive, error);
    if (status == LAM_OK) {
        repertoire->frozen = loaded.frozen;
        repertoire->usual = loaded.usual;
        lam_repertoire_adopt(repertoire, loaded.weights);
    }
    return status;
}
