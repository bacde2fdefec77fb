#include "opponent_parts.h"

#include <string.h>

static const float usual_half_life = 60;
static const float usual_lull = 20;
static const float usual_retention = 0.7f;

/* Beside what is in sight, its usual mix counts as so many units of the mean worth. */
static const float habit_units = 3;

/* ---- Defining ---- */

static uint64_t bit_of(uint32_t kind) {
    return (uint64_t)1 << kind;
}

static bool is_amount(float number) {
    return number >= 0 && number <= LAMI_OPPONENT_LARGEST;
}

static lam_status read_needs(const lam_opponent_def *def, uint32_t kind, uint64_t *needs,
                             lam_error *error) {
    lam_word word;
    for (const char *list = def->kinds[kind].needs; lam_word_next(&list, &word);) {
        lam_hint hint = {word.text};
        uint32_t found = 0;
        for (; found < def->kind_count && strcmp(def->kinds[found].name, word.text) != 0; found++) {
            lam_hint_offer(&hint, def->kinds[found].name);
        }
        if (found == def->kind_count) {
            return lam_error_set(error, LAM_NOT_FOUND, "'%s' needs '%s', which is no kind%s",
                                 def->kinds[kind].name, word.text, lam_hint_text(&hint));
        }
        *needs |= bit_of(found);
    }
    return LAM_OK;
}

static lam_status read_kinds(const lam_opponent_def *def, lam_opponent *made, lam_error *error) {
    for (uint32_t i = 0; i < def->kind_count; i++) {
        const lam_opponent_kind *kind = &def->kinds[i];
        if (!kind->name || !*kind->name || !is_amount(kind->worth)) {
            return lam_error_set(error, LAM_INVALID,
                                 "kind %u needs a name, and a worth from 0 to 1e12", i + 1);
        }
        made->entries[i] = (lam_opponent_entry){lam_name_of(kind->name), .worth = kind->worth};
        for (uint32_t j = 0; j < i; j++) {
            if (lam_name_equal(made->entries[j].name, made->entries[i].name)) {
                return lam_error_set(error, LAM_INVALID, "two kinds are named '%s'", kind->name);
            }
        }
    }
    lam_status status = LAM_OK;
    for (uint32_t i = 0; status == LAM_OK && i < def->kind_count; i++) {
        status = read_needs(def, i, &made->entries[i].needs, error);
    }
    for (uint32_t via = 0; via < def->kind_count; via++) {
        for (uint32_t i = 0; i < def->kind_count; i++) {
            lam_opponent_entry *entry = &made->entries[i];
            entry->needs |= entry->needs & bit_of(via) ? made->entries[via].needs : 0;
        }
    }
    return status;
}

static void infer(lam_opponent *model, uint64_t kinds, float now) {
    for (uint32_t i = 0; i < lami_opponent_kinds(model); i++) {
        if ((kinds & bit_of(i)) && !model->entries[i].known) {
            model->entries[i].known = true;
            model->entries[i].first = now;
        }
    }
}

void lami_opponent_adopt(lam_opponent *model, const lam_opponent *defined) {
    const lam_opponent old = *model;
    memcpy(model->entries, defined->entries, sizeof model->entries);
    model->kind_count = defined->kind_count;
    model->half_life = defined->half_life;
    model->lull = defined->lull;
    model->retention = defined->retention;
    for (uint32_t i = 0; i < defined->kind_count; i++) {
        for (uint32_t j = 0; j < lami_opponent_kinds(&old); j++) {
            if (lam_name_equal(old.entries[j].name, defined->entries[i].name)) {
                model->entries[i] = old.entries[j];
                model->entries[i].needs = defined->entries[i].needs;
                model->entries[i].worth = defined->entries[i].worth;
            }
        }
    }
    for (uint32_t i = 0; i < defined->kind_count; i++) {
        infer(model, model->entries[i].seen ? model->entries[i].needs : 0, model->entries[i].first);
    }
}

lam_status lam_opponent_define(lam_opponent *model, const lam_opponent_def *def, lam_error *error) {
    if (!model || !def) {
        return lam_error_set(error, LAM_INVALID, "lam_opponent_define needs a model and its kinds");
    }
    if (!is_amount(def->half_life) || !is_amount(def->lull) || !is_amount(def->retention) ||
        def->retention > 1) {
        return lam_error_set(
            error, LAM_INVALID,
            "half_life and lull must be from 0 to 1e12, and retention from 0 to 1");
    }
    lam_opponent made = {.kind_count = def->kind_count,
                         .half_life = lam_or_default(def->half_life, usual_half_life),
                         .lull = lam_or_default(def->lull, usual_lull),
                         .retention = lam_or_default(def->retention, usual_retention)};
    lam_status status =
        lam_list_check("kind_count", def->kinds, def->kind_count, LAM_MAX_OPPONENT_KINDS, error);
    status = status == LAM_OK ? read_kinds(def, &made, error) : status;
    if (status == LAM_OK) {
        lami_opponent_adopt(model, &made);
    }
    return status;
}

/* ---- Telling it ---- */

static float faded(const lam_opponent *model, float value, float then, float now) {
    const float log_of_two = 0.69314718f;
    return now > then && model->half_life > 0
               ? value * lam_exp(lam_max(-80, -log_of_two * (now - then) / model->half_life))
               : value;
}

static float count_of(const lam_opponent *model, const lam_opponent_entry *entry, float now) {
    return entry->worth > 0 ? faded(model, entry->count, entry->counted, now) : entry->count;
}

static bool takes(const lam_opponent *model, uint32_t kind, float count, float now) {
    return kind < lami_opponent_kinds(model) && count > 0 && is_amount(count) && is_amount(now);
}

bool lam_opponent_see(lam_opponent *model, uint32_t kind, float count, float now) {
    if (!takes(model, kind, count, now)) {
        return false;
    }
    lam_opponent_entry *entry = &model->entries[kind];
    const bool is_news = !entry->known;
    if (count >= count_of(model, entry, now)) {
        entry->count = count;
        entry->counted = now;
    }
    entry->fielded = lam_max(entry->fielded, count + entry->lost);
    if (!entry->seen) {
        entry->seen = true;
        infer(model, entry->needs | bit_of(kind), now);
    }
    return is_news;
}

void lam_opponent_lose(lam_opponent *model, uint32_t kind, float count, float now) {
    if (takes(model, kind, count, now)) {
        lam_opponent_entry *entry = &model->entries[kind];
        lam_opponent_see(model, kind, count, now);
        entry->count = lam_max(0, count_of(model, entry, now) - count);
        entry->counted = now;
        entry->lost = lam_min(entry->lost + count, LAMI_OPPONENT_LARGEST);
    }
}

void lam_opponent_survey(lam_opponent *model, float coverage, float now) {
    if (is_amount(now) && isfinite(coverage) &&
        coverage > faded(model, model->coverage, model->surveyed, now)) {
        model->coverage = lam_min(coverage, 1);
        model->surveyed = now;
    }
}

static lam_opponent_mean with(const lam_opponent *model, lam_opponent_mean mean, float value) {
    const float weight = mean.weight * model->retention + 1;
    return (lam_opponent_mean){lam_lerp(mean.value, value, 1 / weight), weight};
}

static bool is_attacking(const lam_opponent *model, float now) {
    return model->attacks > 0 && now - model->attack_ended <= model->lull;
}

static void note_approach(lam_opponent *model, lam_vec2 direction) {
    const float turns = lam_vec2_angle(direction) / LAM_TAU + 1;
    const uint32_t sector = (uint32_t)(turns * LAM_OPPONENT_SECTORS) % LAM_OPPONENT_SECTORS;
    for (uint32_t i = 0; i < LAM_OPPONENT_SECTORS; i++) {
        model->approaches[i] = lam_vec2_scale(model->approaches[i], model->retention);
    }
    model->approaches[sector] =
        lam_vec2_add(model->approaches[sector], lam_vec2_normalize(direction));
}

bool lam_opponent_attack(lam_opponent *model, lam_vec2 direction, float strength, float now) {
    if (!is_amount(strength) || !is_amount(now) || !lam_vec2_is_finite(direction)) {
        return false;
    }
    const bool begins = !is_attacking(model, now);
    if (begins) {
        if (model->attacks++ == 0) {
            model->first_attack = now;
        } else {
            model->usual_interval = with(model, model->usual_interval, now - model->attack_began);
            model->usual_strength = with(model, model->usual_strength, model->attack_strength);
        }
        if (lam_vec2_length_squared(direction) > 0) {
            note_approach(model, direction);
        }
        model->attack_began = now;
        model->attack_strength = 0;
    }
    model->attack_ended = lam_max(model->attack_ended, now);
    model->attack_strength = lam_max(model->attack_strength, strength);
    return begins;
}

/* ---- Asking it ---- */

typedef struct totals {
    float counted, fielded; /* worth */
    float usual;            /* the sum of the usual shares */
    float mean_worth;
} totals;

static totals totals_of(const lam_opponent *model, float now) {
    totals sum = {0};
    float kinds = 0;
    for (uint32_t i = 0; i < lami_opponent_kinds(model); i++) {
        const lam_opponent_entry *entry = &model->entries[i];
        if (entry->worth > 0) {
            sum.counted += count_of(model, entry, now) * entry->worth;
            sum.fielded += entry->fielded * entry->worth;
            sum.usual += entry->usual_share.value;
            sum.mean_worth += entry->worth;
            kinds++;
        }
    }
    sum.mean_worth /= lam_max(kinds, 1);
    return sum;
}

/* What is counted leans on what this match has shown, and that on earlier matches. */
static float share_of(const lam_opponent *model, const lam_opponent_entry *entry, float now) {
    const totals sum = totals_of(model, now);
    const float habit = habit_units * sum.mean_worth;
    const float past = sum.usual > 0 ? habit : 0;
    if (entry->worth <= 0 || !(sum.fielded + past > 0)) {
        return 0;
    }
    const float before = sum.usual > 0 ? entry->usual_share.value / sum.usual : 0;
    const float usual = (entry->fielded * entry->worth + past * before) / (sum.fielded + past);
    return (count_of(model, entry, now) * entry->worth + habit * usual) / (sum.counted + habit);
}

lam_opponent_belief lam_opponent_believe(const lam_opponent *model, uint32_t kind, float now) {
    if (kind >= lami_opponent_kinds(model) || !is_amount(now)) {
        return (lam_opponent_belief){0};
    }
    const lam_opponent_entry *entry = &model->entries[kind];
    const float due = entry->usual_first.value;
    const float ripeness = now >= due ? 1 : now / due;
    return (lam_opponent_belief){count_of(model, entry, now), share_of(model, entry, now),
                                 entry->seen, entry->known,
                                 entry->known ? 1 : entry->usual_use.value * ripeness};
}

/* The heaviest quarter of the compass, so that two usual sides do not average into a third. */
static void find_approach(const lam_opponent *model, lam_opponent_outlook *outlook) {
    float all = 0;
    float best = 0;
    for (uint32_t i = 0; i < LAM_OPPONENT_SECTORS; i++) {
        lam_vec2 sum = {0};
        float weight = 0;
        for (uint32_t j = 0; j < LAM_OPPONENT_SECTORS / 4; j++) {
            const lam_vec2 sector = model->approaches[(i + j) % LAM_OPPONENT_SECTORS];
            sum = lam_vec2_add(sum, sector);
            weight += lam_vec2_length(sector);
        }
        all += lam_vec2_length(model->approaches[i]);
        if (weight > best) {
            best = weight;
            outlook->direction = lam_vec2_normalize(sum);
        }
    }
    outlook->steadiness = all > 0 ? lam_min(1, best / all) : 0;
}

lam_opponent_outlook lam_opponent_expect(const lam_opponent *model, float now) {
    now = is_amount(now) ? now : 0;
    lam_opponent_outlook outlook = {totals_of(model, now).counted,
                                    faded(model, model->coverage, model->surveyed, now),
                                    model->attacks, model->matches, is_attacking(model, now)};
    if (model->attacks == 0) {
        outlook.expects = model->usual_opening.weight > 0;
        outlook.next_attack = model->usual_opening.value;
        outlook.strength = model->usual_strength.value;
    } else {
        outlook.expects = model->usual_interval.weight > 0;
        outlook.next_attack =
            outlook.expects ? model->attack_began + model->usual_interval.value : 0;
        outlook.strength = with(model, model->usual_strength, model->attack_strength).value;
    }
    find_approach(model, &outlook);
    return outlook;
}

/* ---- Between matches ---- */

void lami_opponent_conclude(lam_opponent *model) {
    const float fielded = totals_of(model, 0).fielded;
    bool met = model->attacks > 0;
    for (uint32_t i = 0; i < lami_opponent_kinds(model); i++) {
        met = met || model->entries[i].known;
    }
    for (uint32_t i = 0; met && i < lami_opponent_kinds(model); i++) {
        const lam_opponent_entry was = model->entries[i];
        model->entries[i] = (lam_opponent_entry){
            was.name,
            was.needs,
            was.worth,
            .usual_share = fielded > 0
                               ? with(model, was.usual_share, was.fielded * was.worth / fielded)
                               : was.usual_share,
            .usual_use = with(model, was.usual_use, was.known ? 1 : 0),
            .usual_first = was.known ? with(model, was.usual_first, was.first) : was.usual_first,
        };
    }
    if (model->attacks > 0) {
        model->usual_opening = with(model, model->usual_opening, model->first_attack);
        model->usual_strength = with(model, model->usual_strength, model->attack_strength);
    }
    model->matches += met && model->matches < UINT32_MAX;
    model->attacks = 0;
    model->coverage = model->surveyed = 0;
    model->first_attack = model->attack_began = model->attack_ended = model->attack_strength = 0;
}
