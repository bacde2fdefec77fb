/* A study's file, and the plan that spends its budget. */
#include "study.h"

#include <lamina/addons/data.h>

#include <math.h>
#include <string.h>

enum {
    USUAL_TRIALS = 2000,
    LEAST_JUDGING = 10,
    LEAST_POPULATION = 4,
    LEAST_GENERATIONS = 2,
    MOST_PARENTS = 16,
};

typedef struct study_def {
    const char *document, *extends;
    study_words program, arguments;
    const lam_value *values, *highest, *lowest, *measure, *target, *require, *cases;
    uint32_t trials, population, seeds, judging, seed;
    float spread, timeout;
} study_def;

static const lam_setting study_settings[] = {
    {LAM_SETTING(study_def, document, LAM_SET_TEXT)},
    {LAM_SETTING(study_def, extends, LAM_SET_TEXT)},
    {LAM_SETTING_LIST("program", study_def, program.items, program.count, LAM_SET_TEXT)},
    {LAM_SETTING_LIST("arguments", study_def, arguments.items, arguments.count, LAM_SET_TEXT)},
    {LAM_SETTING(study_def, values, LAM_SET_VALUE), .required = true},
    {LAM_SETTING(study_def, highest, LAM_SET_VALUE)},
    {LAM_SETTING(study_def, lowest, LAM_SET_VALUE)},
    {LAM_SETTING(study_def, measure, LAM_SET_VALUE)},
    {LAM_SETTING(study_def, target, LAM_SET_VALUE)},
    {LAM_SETTING(study_def, require, LAM_SET_VALUE)},
    {LAM_SETTING(study_def, cases, LAM_SET_VALUE)},
    {LAM_SETTING(study_def, trials, LAM_SET_COUNT), .least = 1, .most = STUDY_MOST_TRIALS},
    {LAM_SETTING(study_def, population, LAM_SET_COUNT), .least = LEAST_POPULATION, .most = 1024},
    {LAM_SETTING(study_def, seeds, LAM_SET_COUNT), .least = 1, .most = STUDY_MOST_TRIALS},
    {LAM_SETTING(study_def, judging, LAM_SET_COUNT), .least = 2, .most = STUDY_MOST_TRIALS},
    {LAM_SETTING(study_def, seed, LAM_SET_COUNT)},
    {LAM_SETTING(study_def, spread, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO, .most = 1},
    {LAM_SETTING(study_def, timeout, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO, .most = 86400},
};
static const lam_form study_form = {LAM_FORM("study", study_def, study_settings)};

static void check_key(lam_draft *draft, const lam_value *item) {
    if (!*item->key || strpbrk(item->key, "=\n") || *item->key == '-') {
        lam_draft_fault_at(draft, item->key_place, LAM_INVALID,
                           "'%s' cannot be the key of a --set KEY=VALUE", item->key);
    }
}

static void read_values(lam_draft *draft, const lam_value *source, study *read) {
    if (source->kind != LAM_VALUE_MAP || source->count < 1 || source->count > STUDY_MOST_VALUES) {
        lam_draft_fault_at(draft, source->place, LAM_INVALID,
                           "'values' must be a map of 1 to %d, such as {speed: [1, 9]}",
                           STUDY_MOST_VALUES);
        return;
    }
    read->values = lam_draft_allocate(draft, source->count, sizeof *read->values);
    for (; read->values && read->value_count < source->count; read->value_count++) {
        check_key(draft, &source->items[read->value_count]);
        study_read_value(draft, &source->items[read->value_count],
                         &read->values[read->value_count]);
    }
}

static void read_goal(lam_draft *draft, lam_place place, const study_def *def, study *read) {
    study_measure *goal = &read->measures[read->measure_count++];
    const lam_value *source = def->highest  ? def->highest
                              : def->lowest ? def->lowest
                                            : def->measure;
    if (!source || !!def->highest + !!def->lowest + !!def->measure > 1 ||
        !def->measure != !def->target) {
        lam_draft_fault_at(draft, source ? source->key_place : place, LAM_INVALID,
                           "a study has one goal: 'highest', 'lowest', or 'measure' with 'target'");
        return;
    }
    study_read_measure(draft, source, false, goal);
    goal->sign = def->highest ? 1 : def->lowest ? -1 : 0;
    if (def->target && !lam_value_to_number(def->target, &goal->bound)) {
        lam_draft_fault_at(draft, def->target->place, LAM_INVALID,
                           "'target' must be a number; a rate of 50%% is 0.5");
    }
}

static void read_requirements(lam_draft *draft, const lam_value *source, study *read) {
    const bool is_list = source->kind == LAM_VALUE_LIST;
    if (is_list && source->count > STUDY_MOST_REQUIREMENTS) {
        lam_draft_fault_at(draft, source->place, LAM_LIMIT, "there are more than %d requirements",
                           STUDY_MOST_REQUIREMENTS);
        return;
    }
    for (uint32_t i = 0; i < (is_list ? source->count : 1); i++) {
        study_read_measure(draft, is_list ? &source->items[i] : source, true,
                           &read->measures[read->measure_count++]);
    }
}

static int64_t at_least(int64_t least, int64_t number) {
    return number > least ? number : least;
}

/* A fifth judges, about 15% is the play-off, and the rest is the search. All is counted in seeds,
 * each of which is a trial for every case. False if the budget is too small. */
static bool make_plan(const study_def *def, int64_t trials, study *read) {
    const int64_t budget = trials / read->case_count;
    const int64_t judging = def->judging ? def->judging : at_least(LEAST_JUDGING, budget / 10);
    const int64_t choosing = budget - 2 - 2 * judging;
    const int64_t search = choosing - STUDY_FINALISTS * at_least(1, choosing / 32);
    /* More values need a wider search and a longer one. A small budget narrows it. */
    const int64_t wanted = 12 + read->value_count;
    /* A target's trend needs to know how much of a result is chance. */
    const int64_t fewest = def->target ? 2 : 1;
    int64_t population = def->population;
    if (!population) {
        const int64_t usual = read->value_count < 12 ? 10 + 2 * read->value_count : 32;
        const int64_t room =
            at_least(LEAST_POPULATION, search / (6 * at_least(fewest, def->seeds)));
        population = usual < room ? usual : room;
    }
    const int64_t seeds =
        def->seeds ? def->seeds : at_least(fewest, search / (population * wanted));
    const int64_t generations = search / (population * seeds);
    if (generations < LEAST_GENERATIONS) {
        return false;
    }
    const int64_t searched = generations * population * seeds;
    const int64_t play_off = (choosing - searched) / STUDY_FINALISTS;
    read->plan = (study_plan){
        (uint32_t)population,
        (uint32_t)generations,
        (uint32_t)seeds,
        (uint32_t)play_off,
        (uint32_t)judging,
        (uint32_t)(2 + searched + play_off * STUDY_FINALISTS + 2 * judging) * read->case_count,
    };
    return true;
}

static void refuse_budget(lam_draft *draft, const lam_value *root, const study_def *def,
                          uint32_t trials, study *read) {
    uint32_t enough = trials;
    while (enough <= STUDY_MOST_TRIALS && !make_plan(def, enough, read)) {
        enough += 1 + enough / 64;
    }
    const lam_value *given = lam_value_find(root, "trials");
    lam_draft_fault_at(draft, given ? given->place : root->place, LAM_INVALID,
                       "%u trials are too few for this study; it needs %s %u", trials,
                       enough > STUDY_MOST_TRIALS ? "more than the limit of" : "about",
                       enough > STUDY_MOST_TRIALS ? STUDY_MOST_TRIALS : enough);
}

bool study_recognise(const lam_value *root) {
    const lam_value *kind = lam_value_find(root, "document");
    return kind && kind->text && strcmp(kind->text, "study") == 0;
}

static bool is_goal(const char *key) {
    return strcmp(key, "highest") == 0 || strcmp(key, "lowest") == 0 || strcmp(key, "measure") == 0;
}

static bool replaces(const lam_value *child, const char *key) {
    const bool has_extreme = lam_value_find(child, "highest") || lam_value_find(child, "lowest");
    return lam_value_find(child, key) || (has_extreme && strcmp(key, "target") == 0) ||
           (is_goal(key) && (has_extreme || lam_value_find(child, "measure")));
}

/* The study with each key of its parents that it does not replace. NULL after a fault. */
static const lam_value *inherit(lam_draft *draft, const lam_value *root, uint32_t depth) {
    if (!study_recognise(root)) {
        lam_draft_fault_at(draft, root->place, LAM_INVALID,
                           "a study begins with the line 'document: study'");
        return NULL;
    }
    const lam_value *name = lam_value_find(root, "extends");
    if (!name || name->kind != LAM_VALUE_SCALAR) {
        return root;
    }
    if (depth == MOST_PARENTS) {
        lam_draft_fault_at(draft, name->place, LAM_LIMIT,
                           "this study extends itself, or more than %d others", MOST_PARENTS);
        return NULL;
    }
    lam_file file;
    draft->loader = lam_data_disk();
    const lam_value *parent =
        lam_draft_load(draft, name, &file) ? lam_data_parse(draft, &file) : NULL;
    parent = parent ? inherit(draft, parent, depth + 1) : NULL;
    lam_value *items =
        parent ? lam_draft_allocate(draft, 1 + root->count + parent->count, sizeof *items) : NULL;
    if (!items) {
        return NULL;
    }
    lam_value *merged = &items[root->count + parent->count];
    *merged = *root;
    merged->items = memcpy(items, root->items, root->count * sizeof *items);
    for (uint32_t i = 0; i < parent->count; i++) {
        if (!replaces(root, parent->items[i].key)) {
            items[merged->count++] = parent->items[i];
        }
    }
    return merged;
}

bool study_read(lam_draft *draft, const lam_value *root, uint32_t trials, study *read) {
    root = inherit(draft, root, 0);
    if (!root) {
        return false;
    }
    study_def def = {.trials = USUAL_TRIALS, .seed = 1, .timeout = 600};
    lam_form_read(draft, root, &study_form, &def);
    *read = (study){def.program, def.arguments, .seed = def.seed, .spread = def.spread,
                    .timeout = def.timeout};
    if (def.values) {
        read_values(draft, def.values, read);
    }
    study_read_cases(draft, def.cases, def.values, read);
    read_goal(draft, root->place, &def, read);
    if (def.require) {
        read_requirements(draft, def.require, read);
    }
    trials = trials ? trials : def.trials;
    if (draft->failures == 0 && !make_plan(&def, trials, read)) {
        refuse_budget(draft, root, &def, trials, read);
    }
    return draft->failures == 0;
}

static uint64_t hash_text(uint64_t hash, const char *text) {
    return lam_hash_bytes(hash, text, strlen(text) + 1);
}

static uint64_t hash_words(uint64_t hash, study_words words) {
    for (uint32_t i = 0; i < words.count; i++) {
        hash = hash_text(hash, words.items[i]);
    }
    return lam_hash_uint64(hash, words.count);
}

static uint64_t hash_numbers(uint64_t hash, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, &numbers[i], sizeof bits);
        hash = lam_hash_uint64(hash, isnan(numbers[i]) ? UINT64_MAX : bits);
    }
    return hash;
}

uint64_t study_hash(const study *read) {
    const study_plan *plan = &read->plan;
    const double settings[] = {read->seed,        (double)read->spread, plan->population,
                               plan->generations, plan->seeds,          plan->play_off,
                               plan->judging};
    uint64_t hash = hash_numbers(0, settings, LAM_COUNT(settings));
    for (uint32_t i = 0; i < read->value_count; i++) {
        const study_value *value = &read->values[i];
        const double range[] = {value->from, value->to, value->step, value->is_log, value->start};
        hash = hash_words(hash_text(hash, value->key), value->choices);
        hash = hash_numbers(hash, range, LAM_COUNT(range));
    }
    for (uint32_t i = 0; i < read->measure_count; i++) {
        const study_measure *measure = &read->measures[i];
        hash = hash_numbers(hash_text(hash, measure->text),
                            (const double[]){measure->sign, measure->bound}, 2);
    }
    for (uint32_t i = 0; i < read->case_count; i++) {
        const study_case *one = &read->cases[i];
        hash = hash_words(hash, (study_words){one->keys, one->count});
        hash = hash_words(hash, (study_words){one->texts, one->count});
    }
    return hash;
}
