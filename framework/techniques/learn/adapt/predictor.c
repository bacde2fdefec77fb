#include "../checks.h"

#include <lamina/base/maths.h>
#include <lamina/base/precise.h>
#include <lamina/techniques/learn/predictor.h>

#include <string.h>

enum {
    /* An expert for each order from 0, after one who holds that all moves are alike. */
    EXPERTS = LAM_MAX_PREDICTOR_ORDER + 2,
    BANDS = 6, /* of the odds of the likeliest move, each with its own record of being right */
};

#define BACK_OFF 2.0f /* the shorter run's odds count as so many sightings */
#define SWITCHING                                                                                  \
    0.01f /* the say that is shared out anew at each move, so none is lost for good                \
           */
#define RECORD_KEPT 0.985f    /* the records are of about the last 70 predictions */
#define PRIOR 2.0f            /* a record starts as so many predictions that did as the odds say */
#define NEGLIGIBLE 1e-6f      /* a count is dropped before it becomes slow, denormal arithmetic */
#define LARGEST_COUNT 0x1p24f /* adding 1 no longer changes it */

typedef struct standing {
    uint32_t recent[LAM_MAX_PREDICTOR_ORDER]; /* the newest first */
    uint32_t known;                           /* how many of those there are */
    float says[EXPERTS];                      /* add up to 1 */
    float made[BANDS], right[BANDS];
} standing;

struct lam_predictor {
    lam_allocator allocator;
    uint32_t moves, order;
    float retention;
    standing standing;
    uint32_t size;
    float *counts; /* a row of `moves` for each run, the shorter runs first */
};

typedef struct opinions {
    uint32_t rows[LAM_MAX_PREDICTOR_ORDER + 1]; /* where each known run's counts begin */
    float odds[EXPERTS][LAM_MAX_PREDICTOR_MOVES];
} opinions;

static const lam_archive_format format = {"LAMP", 1, "predictor"};

static const lam_field standing_fields[] = {
    LAM_FIELD(standing, recent, LAM_UINT32), LAM_FIELD(standing, known, LAM_UINT32),
    LAM_FIELD(standing, says, LAM_FLOAT),    LAM_FIELD(standing, made, LAM_FLOAT),
    LAM_FIELD(standing, right, LAM_FLOAT),
};
static const lam_table standing_table = LAM_TABLE(standing, standing_fields);

static uint32_t experts_of(const lam_predictor *predictor) {
    return predictor->order + 2;
}

lam_predictor *lam_predictor_create(const lam_predictor_def *def, lam_error *error) {
    if (!def) {
        lam_error_set(error, LAM_INVALID, "lam_predictor_create needs a definition");
        return NULL;
    }
    const uint32_t order = def->order ? def->order : 3;
    const double half_life = (double)lam_or_default(def->half_life, 16);
    if (!lami_check_range("moves", def->moves, 2, LAM_MAX_PREDICTOR_MOVES, error) ||
        !lami_check_range("order", order, 1, LAM_MAX_PREDICTOR_ORDER, error) ||
        !lami_check_range("half_life", half_life, 1, (double)INFINITY, error)) {
        return NULL;
    }
    uint64_t size = 0;
    for (uint32_t length = 0; length <= order; length++) {
        size = (size + 1) * def->moves;
    }
    if (size > LAM_MAX_PREDICTOR_COUNTS) {
        lam_error_set(error, LAM_LIMIT,
                      "%u moves at order %u need %llu counts, but the limit is %d; lower the order",
                      def->moves, order, (unsigned long long)size, LAM_MAX_PREDICTOR_COUNTS);
        return NULL;
    }
    lam_predictor *predictor = lam_allocate(&def->allocator, 1, sizeof *predictor);
    float *counts = predictor ? lam_allocate(&def->allocator, (size_t)size, sizeof *counts) : NULL;
    if (!counts) {
        lam_release(&def->allocator, predictor, 1, sizeof *predictor);
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a predictor");
        return NULL;
    }
    *predictor = (lam_predictor){
        def->allocator,         def->moves,      order, (float)lam_precise_pow(0.5, 1 / half_life),
        .size = (uint32_t)size, .counts = counts};
    for (uint32_t i = 0; i < experts_of(predictor); i++) {
        predictor->standing.says[i] = 1 / (float)experts_of(predictor);
    }
    return predictor;
}

void lam_predictor_destroy(lam_predictor *predictor) {
    if (predictor) {
        const lam_allocator allocator = predictor->allocator;
        lam_release(&allocator, predictor->counts, predictor->size, sizeof(float));
        lam_release(&allocator, predictor, 1, sizeof *predictor);
    }
}

static void consult(const lam_predictor *predictor, opinions *heard) {
    const uint32_t moves = predictor->moves;
    for (uint32_t move = 0; move < moves; move++) {
        heard->odds[0][move] = 1 / (float)moves;
    }
    uint32_t run = 0; /* numbered as the nodes of a full tree are */
    for (uint32_t length = 0; length <= predictor->order; length++) {
        const float *shorter = heard->odds[length];
        float *odds = heard->odds[length + 1];
        if (length > predictor->standing.known) {
            memcpy(odds, shorter, moves * sizeof *odds);
            continue;
        }
        run = length == 0 ? 0 : run * moves + 1 + predictor->standing.recent[length - 1];
        heard->rows[length] = run * moves;
        const float *counts = predictor->counts + heard->rows[length];
        float seen = 0;
        for (uint32_t move = 0; move < moves; move++) {
            seen += counts[move];
        }
        for (uint32_t move = 0; move < moves; move++) {
            odds[move] = (counts[move] + BACK_OFF * shorter[move]) / (seen + BACK_OFF);
        }
    }
}

static uint32_t band_of(const lam_predictor *predictor, float odds) {
    const float dice = 1 / (float)predictor->moves;
    return (uint32_t)lam_clamp((odds - dice) / (1 - dice) * BANDS, 0, BANDS - 1);
}

static lam_prediction conclude(const lam_predictor *predictor, const opinions *heard) {
    const standing *now = &predictor->standing;
    lam_prediction prediction = {0};
    uint32_t best = 0;
    for (uint32_t expert = 0; expert < experts_of(predictor); expert++) {
        best = now->says[expert] > now->says[best] ? expert : best;
        for (uint32_t move = 0; move < predictor->moves; move++) {
            prediction.odds[move] += now->says[expert] * heard->odds[expert][move];
        }
    }
    for (uint32_t move = 1; move < predictor->moves; move++) {
        if (prediction.odds[move] > prediction.odds[prediction.move]) {
            prediction.move = move;
        }
    }
    const float odds = lam_min(prediction.odds[prediction.move], 1);
    const uint32_t band = band_of(predictor, odds);
    prediction.confidence = (now->right[band] + PRIOR * odds) / (now->made[band] + PRIOR);
    prediction.order = best > 0 ? best - 1 : 0;
    return prediction;
}

lam_prediction lam_predictor_predict(const lam_predictor *predictor) {
    opinions heard = {{0}};
    consult(predictor, &heard);
    return conclude(predictor, &heard);
}

static float faded(float count, float retention) {
    return count < NEGLIGIBLE ? 0 : count * retention;
}

bool lam_predictor_observe(lam_predictor *predictor, uint32_t move) {
    if (move >= predictor->moves) {
        return false;
    }
    standing *now = &predictor->standing;
    opinions heard = {{0}};
    consult(predictor, &heard);
    const lam_prediction made = conclude(predictor, &heard);

    const uint32_t band = band_of(predictor, made.odds[made.move]);
    for (uint32_t i = 0; i < BANDS; i++) {
        now->made[i] = faded(now->made[i], RECORD_KEPT);
        now->right[i] = faded(now->right[i], RECORD_KEPT);
    }
    now->made[band] += 1;
    now->right[band] += made.move == move ? 1.0f : 0.0f;

    for (uint32_t expert = 0; expert < experts_of(predictor); expert++) {
        const float earned = now->says[expert] * heard.odds[expert][move] / made.odds[move];
        now->says[expert] = (1 - SWITCHING) * earned + SWITCHING / (float)experts_of(predictor);
    }

    for (uint32_t length = 0; length <= now->known; length++) {
        float *counts = predictor->counts + heard.rows[length];
        for (uint32_t other = 0; other < predictor->moves; other++) {
            counts[other] = faded(counts[other], predictor->retention);
        }
        counts[move] += 1;
    }
    memmove(now->recent + 1, now->recent, (predictor->order - 1) * sizeof *now->recent);
    now->recent[0] = move;
    now->known += now->known < predictor->order;
    return true;
}

void lam_predictor_interrupt(lam_predictor *predictor) {
    predictor->standing.known = 0;
    memset(predictor->standing.recent, 0, sizeof predictor->standing.recent);
}

/* ---- Hashing and saving ---- */

static void transfer(lam_predictor *predictor, lam_archive *archive) {
    const uint64_t moves = lam_archive_number(archive, predictor->moves);
    const uint64_t order = lam_archive_number(archive, predictor->order);
    if (moves != predictor->moves || order != predictor->order) {
        lam_archive_fail(archive, LAM_BAD_DATA,
                         "the saved predictor has %llu moves and order %llu, not %u and %u",
                         (unsigned long long)moves, (unsigned long long)order, predictor->moves,
                         predictor->order);
    }
    lam_archive_values(archive, &standing_table, &predictor->standing, 1);
    lam_archive_values(archive, lam_type_table(LAM_FLOAT), predictor->counts, predictor->size);
}

uint64_t lam_predictor_hash(const lam_predictor *predictor) {
    lam_predictor copy = *predictor;
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    transfer(&copy, &archive);
    lam_archive_end(&archive);
    return archive.hash;
}

lam_status lam_predictor_save(const lam_predictor *predictor, lam_writer *writer,
                              lam_error *error) {
    if (!predictor || !writer) {
        return lam_error_set(error, LAM_INVALID,
                             "lam_predictor_save needs a predictor and a writer");
    }
    lam_predictor copy = *predictor;
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, writer);
    transfer(&copy, &archive);
    return lam_archive_finish(&archive, error);
}

static bool is_sound(const lam_predictor *predictor) {
    const standing *now = &predictor->standing;
    bool sound = now->known <= predictor->order;
    for (uint32_t i = 0; i < LAM_MAX_PREDICTOR_ORDER; i++) {
        sound = sound && now->recent[i] < predictor->moves;
    }
    float says = 0;
    for (uint32_t i = 0; i < experts_of(predictor); i++) {
        sound = sound && now->says[i] >= NEGLIGIBLE;
        says += now->says[i];
    }
    for (uint32_t i = 0; i < BANDS; i++) {
        sound = sound && now->right[i] >= 0 && now->right[i] <= now->made[i] &&
                now->made[i] <= LARGEST_COUNT;
    }
    for (uint32_t i = 0; i < predictor->size; i++) {
        sound = sound && predictor->counts[i] >= 0 && predictor->counts[i] <= LARGEST_COUNT;
    }
    return sound && fabsf(says - 1) < 1e-4f;
}

lam_status lam_predictor_load(lam_predictor *predictor, const void *bytes, size_t size,
                              lam_error *error) {
    if (!predictor) {
        return lam_error_set(error, LAM_INVALID, "lam_predictor_load needs a predictor");
    }
    lam_predictor loaded = *predictor;
    loaded.counts = lam_allocate(&loaded.allocator, loaded.size, sizeof(float));
    if (!loaded.counts) {
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory for loading a predictor");
    }
    lam_archive archive;
    lam_archive_begin_load(&archive, &format, bytes, size, &loaded.allocator);
    transfer(&loaded, &archive);
    lami_archive_require(&archive, &format, is_sound(&loaded));
    const lam_status status = lam_archive_finish(&archive, error);
    if (status == LAM_OK) {
        predictor->standing = loaded.standing;
        memcpy(predictor->counts, loaded.counts, loaded.size * sizeof(float));
    }
    lam_release(&loaded.allocator, loaded.counts, loaded.size, sizeof(float));
    return status;
}
