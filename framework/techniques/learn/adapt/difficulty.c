#include "../checks.h"

#include <lamina/base/maths.h>
#include <lamina/techniques/learn/difficulty.h>

/* That of wins and losses at even odds, which is assumed until the player shows less. */
#define WIDEST_SCATTER 0.5f
#define LEAST_SCATTER 0.02f
#define SCATTER_RATE 0.1f
/* A shortfall of up to so many scatters is bad luck: about 2.4 standard deviations. */
#define PLAUSIBLE 3.0f
/* The share of the way that a perfect round takes `shown` to its level. One lucky win is no proof.
 */
#define PROOF_RATE 0.3f

static const lam_archive_format format = {"LAMD", 1, "record of a player's skill"};

static const lam_field def_fields[] = {
    LAM_FIELD(lam_difficulty_def, start, LAM_FLOAT),
    LAM_FIELD(lam_difficulty_def, target, LAM_FLOAT),
    LAM_FIELD(lam_difficulty_def, incentive, LAM_FLOAT),
    LAM_FIELD(lam_difficulty_def, pace, LAM_FLOAT),
    LAM_FIELD(lam_difficulty_def, ease, LAM_FLOAT),
    LAM_FIELD(lam_difficulty_def, reach, LAM_FLOAT),
    LAM_FIELD(lam_difficulty_def, fade, LAM_FLOAT),
};
static const lam_table def_table = LAM_TABLE(lam_difficulty_def, def_fields);

/* The settings come last, as a save leaves them out. */
static const lam_field fields[] = {
    LAM_FIELD(lam_difficulty, level, LAM_FLOAT),
    LAM_FIELD(lam_difficulty, skill, LAM_FLOAT),
    LAM_FIELD(lam_difficulty, shown, LAM_FLOAT),
    LAM_FIELD(lam_difficulty, scatter, LAM_FLOAT),
    LAM_FIELD(lam_difficulty, trust, LAM_FLOAT),
    LAM_FIELD(lam_difficulty, rounds, LAM_UINT32),
    LAM_FIELD_STRUCT(lam_difficulty, def, &def_table),
};
static const lam_table player_table = {"player", sizeof(lam_difficulty), fields,
                                       LAM_COUNT(fields) - 1};

const lam_table *lam_difficulty_table(void) {
    static const lam_table table = LAM_TABLE(lam_difficulty, fields);
    return &table;
}

lam_status lam_difficulty_define(lam_difficulty *difficulty, const lam_difficulty_def *def,
                                 lam_error *error) {
    if (!difficulty || !def) {
        return lam_error_set(error, LAM_INVALID,
                             "lam_difficulty_define needs a difficulty and a definition");
    }
    const lam_difficulty_def full = {
        lam_or_default(def->start, 0.5f),      lam_or_default(def->target, 0.5f),
        lam_or_default(def->incentive, 0.15f), lam_or_default(def->pace, 0.08f),
        lam_or_default(def->ease, 0.015f),     lam_or_default(def->reach, 0.25f),
        lam_or_default(def->fade, 0.002f)};
    const float steepest = 2 * lam_min(full.target, 1 - full.target);
    if (!lami_check_range("start", (double)full.start, 0, 1, error) ||
        !lami_check_range("target", (double)full.target, (double)0.1f, (double)0.9f, error) ||
        !lami_check_range("incentive", (double)full.incentive, 0, (double)steepest, error) ||
        !lami_check_range("pace", (double)full.pace, 0, 1, error) ||
        !lami_check_range("ease", (double)full.ease, 0, 1, error) ||
        !lami_check_range("reach", (double)full.reach, 0, 1, error) ||
        !lami_check_range("fade", (double)full.fade, 0, 1, error)) {
        return LAM_INVALID;
    }
    *difficulty = (lam_difficulty){full.start, full.start, 0, WIDEST_SCATTER, 1, 0, full};
    return LAM_OK;
}

/* A poor round counts for less if it is far poorer than this player's poor rounds are, or if the
 * level is already in the last quarter of its reach. */
static float trust_in(const lam_difficulty *difficulty, float shortfall) {
    const float plausible = PLAUSIBLE * difficulty->scatter;
    const float likeness = shortfall > plausible ? plausible / shortfall : 1;
    const float room = difficulty->level - (difficulty->shown - difficulty->def.reach);
    const float ramp = difficulty->def.reach / 4;
    return likeness * likeness * (room >= ramp ? 1 : lam_max(room, 0) / ramp);
}

float lam_difficulty_record(lam_difficulty *difficulty, float score) {
    if (isnan(score)) {
        return difficulty->level;
    }
    const lam_difficulty_def *def = &difficulty->def;
    const float aim = def->target + def->incentive * (difficulty->level - 0.5f);
    const float surprise = lam_clamp(score, 0, 1) - aim;

    difficulty->trust = surprise < 0 ? trust_in(difficulty, -surprise) : 1;
    difficulty->skill += def->pace * difficulty->trust * surprise;
    const float deviation = lam_min(fabsf(surprise), PLAUSIBLE * difficulty->scatter);
    difficulty->scatter = lam_clamp(lam_lerp(difficulty->scatter, deviation, SCATTER_RATE),
                                    LEAST_SCATTER, WIDEST_SCATTER);

    difficulty->shown = lam_max(difficulty->shown - def->fade, 0);
    if (surprise > 0 && difficulty->level > difficulty->shown) {
        const float proof = PROOF_RATE * lam_min(surprise / difficulty->scatter, 1);
        difficulty->shown = lam_lerp(difficulty->shown, difficulty->level, proof);
    }

    const float lowest = lam_max(difficulty->shown - def->reach, 0);
    difficulty->skill = lam_clamp(difficulty->skill, lowest, 1);
    difficulty->level = lam_max(difficulty->skill, difficulty->level - def->ease);
    difficulty->rounds += difficulty->rounds < UINT32_MAX;
    return difficulty->level;
}

void lam_difficulty_rest(lam_difficulty *difficulty, float rust) {
    if (rust > 0) {
        difficulty->shown *= 1 - lam_min(rust, 1);
        difficulty->scatter = lam_min(
            lam_lerp(difficulty->scatter, WIDEST_SCATTER, lam_min(rust, 1)), WIDEST_SCATTER);
    }
}

lam_status lam_difficulty_save(const lam_difficulty *difficulty, lam_writer *writer,
                               lam_error *error) {
    if (!difficulty || !writer) {
        return lam_error_set(error, LAM_INVALID,
                             "lam_difficulty_save needs a difficulty and a writer");
    }
    lam_difficulty copy = *difficulty;
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, writer);
    lam_archive_values(&archive, &player_table, &copy, 1);
    return lam_archive_finish(&archive, error);
}

lam_status lam_difficulty_load(lam_difficulty *difficulty, const void *bytes, size_t size,
                               const lam_allocator *allocator, lam_error *error) {
    if (!difficulty || difficulty->def.target == 0) {
        return lam_error_set(error, LAM_INVALID, "define the difficulty before loading it");
    }
    lam_difficulty loaded = *difficulty;
    lam_archive archive;
    lam_archive_begin_load(&archive, &format, bytes, size, allocator);
    lam_archive_values(&archive, &player_table, &loaded, 1);
    lami_archive_require(&archive, &format,
                         lami_is_share(loaded.level) && lami_is_share(loaded.skill) &&
                             lami_is_share(loaded.shown) && lami_is_share(loaded.trust) &&
                             loaded.scatter >= LEAST_SCATTER && loaded.scatter <= WIDEST_SCATTER);
    const lam_status status = lam_archive_finish(&archive, error);
    if (status == LAM_OK) {
        *difficulty = loaded;
    }
    return status;
}
