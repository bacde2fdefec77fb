/* The first trials, the generations and the play-off. Each has seeds of its own. */
#include "run.h"

#include "../cli.h"

#include <lamina/base/number.h>
#include <lamina/base/random.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_TRIES = 3, /* a game may crash by chance, or refuse only some values */
};

/* Half the usual, which keeps a generation where a plane fits it. */
static const float TARGET_NUDGE = 0.05f;

typedef struct search {
    study_run *run;
    const study *study;
    study_result *result;
    lam_genetic *genetic;
    study_trend trend;
    lam_gene_range ranges[STUDY_MOST_VALUES];
    float start[STUDY_MOST_VALUES];
    uint32_t sound_seed; /* on which the game's own values gave a result */
} search;

static bool play_new_seeds(search *state, study_round *round) {
    round->first_seed = state->run->seeds_used;
    /* Shared luck cancels when candidates are compared with each other. Compared with a target, it
     * would mislead them all alike. */
    round->is_apart = state->study->measures[0].sign == 0;
    state->run->seeds_used += round->seeds * (round->is_apart ? round->count : 1);
    const bool is_played = study_play(state->run, round);
    if (is_played && round->failures > 0 && !*state->result->why) {
        memcpy(state->result->why, round->why, sizeof round->why);
    }
    return is_played;
}

/* ---- The first trials ---- */

static void scatter(const search *state, lam_random *random, float *genes) {
    for (uint32_t i = 0; i < state->study->value_count; i++) {
        const lam_gene_range range = state->ranges[i];
        genes[i] = range.step > 0 ? (float)lam_random_below(random, (uint32_t)range.most + 1)
                                  : lam_random_unit(random);
    }
}

/* With the study's values, or the game's own. Each case must give a result once. */
static bool try_first(search *state, bool sets_values) {
    float genes[STUDY_MOST_VALUES];
    memcpy(genes, state->start, sizeof genes);
    const float *const candidate = sets_values ? genes : NULL;
    lam_random random = lam_random_make(state->study->seed, 1);
    bool has_played[STUDY_MOST_CASES] = {0};
    study_round round = {0};
    for (uint32_t tries = 0; tries < FIRST_TRIES && !round.lacks_key; tries++) {
        round = (study_round){&candidate, 1, 1};
        state->run->progress.total += tries > 0 ? state->study->case_count : 0;
        const bool is_played = play_new_seeds(state, &round);
        bool is_sound = true;
        for (uint32_t i = 0; is_played && i < round.games; i++) {
            has_played[i] |= !round.failed[i];
            is_sound &= has_played[i];
        }
        lam_arena_release(&round.arena);
        if (!is_played || is_sound) {
            state->sound_seed = sets_values ? state->sound_seed : round.first_seed;
            return is_played;
        }
        scatter(state, &random, genes);
    }
    study_progress_clear(&state->run->progress);
    cli_say("the first trial with %s values failed: %s",
            sets_values ? "the study's" : "the game's own", round.why);
    study_journal_forget(state->run->journal, 0);
    return false;
}

/* If the program is broken, as during a build, a trial that once worked fails too. Those from
 * `first` on are then left to be played again. */
static bool still_works(search *state, uint32_t first) {
    study_run *run = state->run;
    const float *const own = NULL;
    study_round again = {&own, 1, 1, state->sound_seed};
    run->progress.total += state->study->case_count;
    const bool is_played = study_play(run, &again);
    lam_arena_release(&again.arena);
    if (is_played && again.failures == again.games) {
        study_progress_clear(&run->progress);
        cli_say("every trial now fails; mend the program, and run this again to go on: %s",
                again.why);
        study_journal_forget(run->journal, first);
        return false;
    }
    return is_played;
}

/* A round in which all fail may have had bad seeds, so it gets new ones. Told that all its members
 * had failed, the search would forget them and start again. */
static bool play(search *state, study_round *round) {
    study_progress *progress = &state->run->progress;
    for (uint32_t tries = 0; tries < FIRST_TRIES; tries++) {
        const uint32_t first = progress->done;
        progress->total += round->failures;
        round->failures = 0;
        if (!play_new_seeds(state, round)) {
            return false;
        }
        if (round->failures < round->count * round->games) {
            return true;
        }
        if (!still_works(state, first)) {
            return false;
        }
    }
    return true;
}

/* NULL if the run cannot go on. */
static const study_standing *play_and_rank(search *state, study_round *round,
                                           bool forgives_chance) {
    study_standing *standings =
        play(state, round) ? study_rank(state->study, round, forgives_chance) : NULL;
    return standings && (!round->is_apart ||
                         study_follow_trend(state->run, &state->trend, round, standings))
               ? standings
               : NULL;
}

/* ---- Generations ---- */

static int compare_numbers(const void *one, const void *other) {
    const double first = *(const double *)one;
    const double second = *(const double *)other;
    return (first > second) - (first < second);
}

static bool note_measures(search *state, study_round *round, const study_standing *standings,
                          study_moment *moment) {
    double *values = study_allocate(&round->arena, round->count, sizeof *values);
    uint32_t count = 0;
    for (; values && count < round->count && !isnan(standings[count].value); count++) {
        values[count] = standings[count].value;
        state->result->has_effect |= values[count] != values[0];
    }
    moment->best = standings[0].value;
    moment->low = moment->middle = moment->high = (double)NAN;
    if (count > 0) {
        qsort(values, count, sizeof *values, compare_numbers);
        moment->low = values[count / 4];
        moment->middle = (values[(count - 1) / 2] + values[count / 2]) / 2;
        moment->high = values[count - 1 - count / 4];
    }
    return values != NULL;
}

static bool note_genes(search *state, const study_round *round, study_moment *moment) {
    const size_t length = state->study->value_count;
    moment->least = study_allocate(&state->run->arena, 3 * length, sizeof(float));
    if (!moment->least) {
        return false;
    }
    moment->center = moment->least + length;
    moment->most = moment->center + length;
    for (size_t i = 0; i < length; i++) {
        moment->least[i] = moment->center[i] = moment->most[i] = round->candidates[0][i];
        for (uint32_t other = 1; other < round->count; other++) {
            moment->least[i] = fminf(moment->least[i], round->candidates[other][i]);
            moment->most[i] = fmaxf(moment->most[i], round->candidates[other][i]);
        }
    }
    return true;
}

static void name_generation(search *state, uint32_t generation) {
    char *stage = state->run->progress.stage;
    const size_t size = sizeof state->run->progress.stage;
    const size_t length = (size_t)lam_format(stage, size, "generation %u/%u", generation + 1,
                                             state->study->plan.generations);
    if (generation > 0 && !isnan(state->result->history[generation - 1].middle)) {
        lam_format(stage + length, size - length, ", median %.4g",
                   state->result->history[generation - 1].middle);
    }
}

/* The search is told ranks, so neither a measure's scale nor one wild game can sway it. */
static bool play_generation(search *state, uint32_t generation, study_round *round) {
    const uint32_t population = state->study->plan.population;
    const float **candidates = study_allocate(&round->arena, population, sizeof *candidates);
    uint64_t *tickets = study_allocate(&round->arena, population, sizeof *tickets);
    if (!candidates || !tickets) {
        return false;
    }
    round->candidates = candidates;
    for (lam_genome genome;
         round->count < population && lam_genetic_ask(state->genetic, &genome);) {
        tickets[round->count] = genome.ticket;
        candidates[round->count++] = genome.reals;
    }
    name_generation(state, generation);
    study_moment *moment = &state->result->history[generation];
    const study_standing *standings = play_and_rank(state, round, false);
    if (!standings || !note_measures(state, round, standings, moment) ||
        !note_genes(state, round, moment)) {
        return false;
    }
    for (uint32_t rank = 0; rank < round->count; rank++) {
        const double score = isnan(standings[rank].value) ? (double)NAN : round->count - rank;
        lam_genetic_tell(state->genetic, tickets[standings[rank].candidate], score, NULL);
    }
    lam_genetic_center(state->genetic, moment->center);
    return true;
}

static bool evolve(search *state) {
    const study *studied = state->study;
    bool has_start = studied->spread > 0;
    for (uint32_t i = 0; i < studied->value_count; i++) {
        has_start |= !isnan(studied->values[i].start);
    }
    lam_error error;
    state->genetic = lam_genetic_create(
        &(lam_genetic_def){
            .length = studied->value_count,
            .ranges = state->ranges,
            .starts = has_start ? state->start : NULL,
            .start_count = has_start,
            .start_spread = studied->spread,
            .seed = studied->seed,
            .population = studied->plan.population,
            .noisy = true,
            .mutation_size = studied->measures[0].sign == 0 ? TARGET_NUDGE : 0,
        },
        &error);
    if (!state->genetic) {
        cli_say("%s", error.message);
        return false;
    }
    bool goes_on = true;
    for (uint32_t i = 0; goes_on && i < studied->plan.generations; i++) {
        study_round round = {.seeds = studied->plan.seeds};
        goes_on = play_generation(state, i, &round);
        lam_arena_release(&round.arena);
    }
    return goes_on;
}

/* ---- The play-off ---- */

static bool plays_alike(const study *studied, const float *first, const float *second) {
    for (uint32_t i = 0; i < studied->value_count; i++) {
        char rooms[2][STUDY_NUMBER_LENGTH];
        if (strcmp(study_value_text(&studied->values[i], first[i], rooms[0]),
                   study_value_text(&studied->values[i], second[i], rooms[1])) != 0) {
            return false;
        }
    }
    return true;
}

/* The last generation's centre, and its best that differ. */
static uint32_t choose_finalists(const search *state, const float *finalists[STUDY_FINALISTS]) {
    finalists[0] = state->result->history[state->study->plan.generations - 1].center;
    uint32_t count = 1;
    lam_genome member;
    for (uint32_t rank = 0;
         count < STUDY_FINALISTS && lam_genetic_member(state->genetic, rank, &member); rank++) {
        bool is_new = true;
        for (uint32_t i = 0; i < count; i++) {
            is_new &= !plays_alike(state->study, finalists[i], member.reals);
        }
        if (is_new) {
            finalists[count++] = member.reals;
        }
    }
    return count;
}

static bool play_off(search *state) {
    const study *studied = state->study;
    const float *finalists[STUDY_FINALISTS];
    study_round round = {finalists, choose_finalists(state, finalists), studied->plan.play_off};
    study_progress *progress = &state->run->progress;
    progress->total -= (STUDY_FINALISTS - round.count) * round.seeds * studied->case_count;
    lam_format(progress->stage, sizeof progress->stage, "play-off");
    const study_standing *standings = play_and_rank(state, &round, true);
    if (standings) {
        memcpy(state->result->winner, finalists[standings[0].candidate],
               studied->value_count * sizeof(float));
    }
    lam_arena_release(&round.arena);
    return standings != NULL;
}

bool study_search(study_run *run, study_result *result) {
    const study *studied = run->study;
    search state = {run, studied, result};
    for (uint32_t i = 0; i < studied->value_count; i++) {
        state.ranges[i] = study_gene_range(&studied->values[i]);
        state.start[i] = study_first_gene(&studied->values[i]);
    }
    *result = (study_result){0};
    result->history = study_allocate(&run->arena, studied->plan.generations, sizeof(study_moment));
    result->winner = study_allocate(&run->arena, studied->value_count, sizeof(float));
    lam_format(run->progress.stage, sizeof run->progress.stage, "first trials");
    const bool is_chosen = result->history && result->winner && try_first(&state, false) &&
                           try_first(&state, true) && evolve(&state) && play_off(&state);
    lam_genetic_destroy(state.genetic);
    return is_chosen && study_judge(run, result);
}
