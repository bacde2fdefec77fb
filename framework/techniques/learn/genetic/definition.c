/* A search's definition: its keys in files, its limits and its defaults. */
#include "search.h"

enum {
    USUAL_POPULATION = 48,
    MEMBERS_TO_AN_ELITE = 16,
    USUAL_TOURNAMENT = 3,
    WHOLE_IN_A_FLOAT = 1 << 24,
};

#define KEY(member, kind) LAM_SETTING(lam_genetic_def, member, kind)
static const lam_setting settings[] = {
    {KEY(population, LAM_SET_COUNT), .least = 2, .most = LAM_MAX_POPULATION},
    {KEY(elites, LAM_SET_INT), .least = -1, .most = LAM_MAX_POPULATION, .has_default = true},
    {KEY(brood, LAM_SET_COUNT), .most = LAM_MAX_POPULATION},
    {KEY(noisy, LAM_SET_BOOL)},
    {KEY(selection, LAM_SET_CHOICE), .choices = "tournament roulette universal rank"},
    {KEY(tournament, LAM_SET_COUNT), .least = 1, .most = LAM_MAX_POPULATION},
    {KEY(scaling, LAM_SET_CHOICE), .choices = "usual sigma raw window boltzmann"},
    {KEY(sharing, LAM_SET_NUMBER), .most = 1},
    {KEY(crossover, LAM_SET_CHOICE),
     .choices = "usual one_point two_point uniform blend order mapped position none"},
    {KEY(crossover_rate, LAM_SET_NUMBER), .most = 1, .has_default = true},
    {KEY(mutation, LAM_SET_CHOICE),
     .choices = "usual flip nudge reset swap insert invert scramble none"},
    {KEY(mutation_rate, LAM_SET_NUMBER), .most = 1, .has_default = true},
    {KEY(mutation_size, LAM_SET_NUMBER), .most = 1, .has_default = true},
    {KEY(self_adapting, LAM_SET_BOOL)},
};
static const lam_form form = {LAM_FORM("genetic search", lam_genetic_def, settings)};

const lam_form *lam_genetic_form(void) {
    return &form;
}

static lam_status check_numbers(const lam_genetic_def *def, lam_error *error) {
    const struct {
        const char *name;
        double value, least, most;
    } numbers[] = {
        {"kind", def->kind, 0, LAM_GENOME_PERMUTATION},
        {"length", def->length, 1, WHOLE_IN_A_FLOAT},
        {"population", def->population, 2, LAM_MAX_POPULATION},
        {"elites", def->elites, -1, (double)def->population - 1},
        {"brood", def->brood, 0, def->population},
        {"start_count", def->start_count, 0, def->population},
        {"start_spread", (double)def->start_spread, 0, 1},
        {"selection", def->selection, 0, LAM_PARENTS_RANK},
        {"tournament", def->tournament, 1, LAM_MAX_POPULATION},
        {"scaling", def->scaling, 0, LAM_FITNESS_BOLTZMANN},
        {"sharing", (double)def->sharing, 0, 1},
        {"crossover", def->crossover, 0, LAM_CROSSOVER_NONE},
        {"crossover_rate", (double)def->crossover_rate, 0, 1},
        {"mutation", def->mutation, 0, LAM_MUTATION_NONE},
        {"mutation_rate", (double)def->mutation_rate, 0, 1},
        {"mutation_size", (double)def->mutation_size, 0, 1},
    };
    for (size_t i = 0; i < LAM_COUNT(numbers); i++) {
        if (!(numbers[i].value >= numbers[i].least && numbers[i].value <= numbers[i].most)) {
            return lam_error_set(
                error, LAM_INVALID, "a genetic search's %s is %g, but must be from %.0f to %.0f",
                numbers[i].name, numbers[i].value, numbers[i].least, numbers[i].most);
        }
    }
    if ((uint64_t)def->length * def->population > LAM_MAX_GENES) {
        return lam_error_set(error, LAM_LIMIT,
                             "%u genomes of %u genes are past the limit of %d genes in all",
                             def->population, def->length, LAM_MAX_GENES);
    }
    return lam_list_check("start_count", def->starts, def->start_count, def->population, error);
}

#define BIT(value) (1U << (value))
enum {
    CUTS = BIT(LAM_CROSSOVER_ONE_POINT) | BIT(LAM_CROSSOVER_TWO_POINT) | BIT(LAM_CROSSOVER_UNIFORM),
    ORDERS = BIT(LAM_CROSSOVER_ORDER) | BIT(LAM_CROSSOVER_MAPPED) | BIT(LAM_CROSSOVER_POSITION),
    STEPS = BIT(LAM_MUTATION_NUDGE) | BIT(LAM_MUTATION_RESET),
    MOVES = BIT(LAM_MUTATION_SWAP) | BIT(LAM_MUTATION_INSERT) | BIT(LAM_MUTATION_INVERT) |
            BIT(LAM_MUTATION_SCRAMBLE),
};

static const struct operators {
    const char *name;
    uint32_t usual_crossover, crossovers;
    const char *crossover_words;
    uint32_t usual_mutation, mutations;
    const char *mutation_words;
} operators[] = {
    [LAM_GENOME_REAL] = {"real", LAM_CROSSOVER_BLEND, CUTS | BIT(LAM_CROSSOVER_BLEND),
                         "one_point, two_point, uniform, blend", LAM_MUTATION_NUDGE, STEPS,
                         "nudge, reset"},
    [LAM_GENOME_BIT] = {"bit", LAM_CROSSOVER_UNIFORM, CUTS, "one_point, two_point, uniform",
                        LAM_MUTATION_FLIP, BIT(LAM_MUTATION_FLIP), "flip"},
    [LAM_GENOME_INTEGER] = {"integer", LAM_CROSSOVER_UNIFORM, CUTS | BIT(LAM_CROSSOVER_BLEND),
                            "one_point, two_point, uniform, blend", LAM_MUTATION_NUDGE, STEPS,
                            "nudge, reset"},
    [LAM_GENOME_PERMUTATION] = {"permutation", LAM_CROSSOVER_ORDER, ORDERS,
                                "order, mapped, position", LAM_MUTATION_INVERT, MOVES,
                                "swap, insert, invert, scramble"},
};

static lam_status settle_operators(lam_genetic_def *def, lam_error *error) {
    const struct operators *fit = &operators[def->kind];
    def->crossover = def->crossover ? def->crossover : fit->usual_crossover;
    def->mutation = def->mutation ? def->mutation : fit->usual_mutation;
    if (!(BIT(def->crossover) & (fit->crossovers | BIT(LAM_CROSSOVER_NONE)))) {
        return lam_error_set(error, LAM_INVALID, "the crossover of %s genomes is %s or none",
                             fit->name, fit->crossover_words);
    }
    if (!(BIT(def->mutation) & (fit->mutations | BIT(LAM_MUTATION_NONE)))) {
        return lam_error_set(error, LAM_INVALID, "the mutation of %s genomes is %s or none",
                             fit->name, fit->mutation_words);
    }
    return LAM_OK;
}

static bool is_whole(float value) {
    return floorf(value) == value && fabsf(value) <= WHOLE_IN_A_FLOAT;
}

static const char *fault_of(const lam_gene_range *range, uint32_t kind) {
    const double span = (double)range->most - (double)range->least;
    if (!isfinite(span) || !isfinite(range->step)) {
        return "is not finite";
    }
    if (span < 0) {
        return "ends before it begins";
    }
    if (kind == LAM_GENOME_INTEGER &&
        !(is_whole(range->least) && is_whole(range->most) && is_whole(range->step))) {
        return "must be in whole numbers, within 16,777,216 of zero";
    }
    if (range->step < 0 || (range->step > 0 && span / (double)range->step > INT32_MAX)) {
        return "has a step that is negative or too small";
    }
    return range->unordered && range->step == 0 ? "is unordered, so it needs a step" : NULL;
}

static lam_gene_range range_of(const lam_genetic_def *def, uint32_t gene) {
    if (def->kind == LAM_GENOME_BIT || def->kind == LAM_GENOME_PERMUTATION) {
        const float most = def->kind == LAM_GENOME_BIT ? 1 : (float)(def->length - 1);
        return (lam_gene_range){0, most, 1, true};
    }
    lam_gene_range range = def->ranges ? def->ranges[gene] : def->range;
    if (!def->ranges && range.least == 0 && range.most == 0) {
        range.most = 1;
    }
    if (def->kind == LAM_GENOME_INTEGER) {
        range.step = lam_or_default(range.step, 1);
    }
    return range;
}

static lam_status settle_ranges(lam_genetic_def *def, lam_arena *arena, lam_error *error) {
    lam_gene_range *ranges = lam_arena_allocate(arena, def->length, sizeof *ranges);
    if (!ranges) {
        return lam_error_set(error, LAM_NO_MEMORY, "no memory for a genetic search");
    }
    for (uint32_t gene = 0; gene < def->length; gene++) {
        ranges[gene] = range_of(def, gene);
        const char *fault = fault_of(&ranges[gene], def->kind);
        if (fault) {
            return lam_error_set(error, LAM_INVALID, "the range of gene %u, from %g to %g, %s",
                                 gene, (double)ranges[gene].least, (double)ranges[gene].most,
                                 fault);
        }
    }
    def->ranges = ranges;
    return LAM_OK;
}

lam_status lami_genetic_settle(const lam_genetic_def *given, lam_genetic_def *def, lam_arena *arena,
                               lam_error *error) {
    *def = *given;
    def->population = def->population ? def->population : USUAL_POPULATION;
    def->tournament = def->tournament ? def->tournament : USUAL_TOURNAMENT;
    if (def->elites == 0) {
        const uint32_t share = def->population / MEMBERS_TO_AN_ELITE;
        def->elites = share > 0 ? (int32_t)share : 1;
    }
    /* Scaling magnifies small differences, and would starve all but the highest niche. */
    if (def->scaling == LAM_FITNESS_USUAL) {
        def->scaling = def->sharing > 0 ? LAM_FITNESS_RAW : LAM_FITNESS_SIGMA;
    }
    def->crossover_rate = lam_or_default(def->crossover_rate, 0.9f);
    def->mutation_rate = lam_or_default(def->mutation_rate, 1 / lam_max((float)def->length, 2));
    def->mutation_size = lam_or_default(def->mutation_size, 0.1f);

    lam_status status = check_numbers(def, error);
    if (status == LAM_OK) {
        status = settle_operators(def, error);
    }
    return status == LAM_OK ? settle_ranges(def, arena, error) : status;
}
