/* The winner beside the game's own values, on seeds that had no part in choosing it. */
#include "run.h"

#include "../cli.h"

#include <lamina/base/number.h>

#include <math.h>
#include <string.h>

enum {
    TUNED,
    OWN,
};

/* Counting those games as bad ones would flatter the winner, so they count for neither. */
static void drop_games_that_own_failed(const study *studied, study_round *round) {
    for (uint32_t game = 0; game < round->games; game++) {
        for (size_t i = 0; round->failed[round->games + game] && i < studied->measure_count; i++) {
            round->samples[i * round->count * round->games + game] = (study_sample){0};
        }
    }
}

/* 1 or -1 if all of the interval lies on that side of the mark, and else 0. */
static double side_of(study_estimate estimate, double mark) {
    return (estimate.low > mark) - (estimate.high < mark);
}

static study_verdict decide(const study *studied, const study_round *round,
                            const study_result *result) {
    for (uint32_t i = 1; i < studied->measure_count; i++) {
        const study_measure *rule = &studied->measures[i];
        if (isnan(result->tuned[i].value) ||
            side_of(result->tuned[i], rule->bound) == -rule->sign) {
            return STUDY_UNFIT;
        }
    }
    const study_measure *goal = &studied->measures[0];
    double sign = goal->sign;
    if (sign == 0) {
        /* The lower of two is nearer to a target if their mean is above it. */
        const study_estimate sum = study_estimate_pair(study_series_of(studied, round, 0, TUNED), 1,
                                                       study_series_of(studied, round, 0, OWN));
        sign = -side_of(sum, 2 * goal->bound);
    }
    const double gain = sign * side_of(result->difference, 0);
    return gain > 0 ? STUDY_BETTER : gain < 0 ? STUDY_WORSE : STUDY_NO_BETTER;
}

static void estimate(const study *studied, study_round *round, study_result *result) {
    result->tuned_failures = study_failures_of(round, TUNED);
    result->own_failures = study_failures_of(round, OWN);
    drop_games_that_own_failed(studied, round);
    study_assume_worst(studied, round, TUNED);
    drop_games_that_own_failed(studied, round);
    for (uint32_t i = 0; i < studied->measure_count; i++) {
        result->tuned[i] = study_estimate_one(study_series_of(studied, round, i, TUNED));
        result->own[i] = study_estimate_one(study_series_of(studied, round, i, OWN));
    }
    result->difference = study_estimate_pair(study_series_of(studied, round, 0, TUNED), -1,
                                             study_series_of(studied, round, 0, OWN));
    result->verdict = decide(studied, round, result);
}

bool study_judge(study_run *run, study_result *result) {
    const study *studied = run->study;
    const float *const candidates[] = {[TUNED] = result->winner, [OWN] = NULL};
    study_round round = {candidates, LAM_COUNT(candidates), studied->plan.judging, run->seeds_used};
    const uint32_t first = run->progress.done;
    lam_format(run->progress.stage, sizeof run->progress.stage, "judging the winner");
    const bool is_played = study_play(run, &round);
    study_progress_clear(&run->progress);
    if (is_played) {
        estimate(studied, &round, result);
    }
    lam_arena_release(&round.arena);
    if (!is_played) {
        return false;
    }
    if (!*result->why) {
        memcpy(result->why, round.why, sizeof round.why);
    }
    if (result->tuned_failures == round.games || result->own_failures == round.games) {
        cli_say("nothing can be judged, as every game with %s values failed: %s",
                result->own_failures == round.games ? "the game's own" : "the winner's", round.why);
        study_journal_forget(run->journal, first);
        return false;
    }
    if (isnan(result->tuned[0].value)) {
        cli_say("no values were found that give '%s' a meaning: what it divides by must add up to "
                "more than 0",
                studied->measures[0].text);
        return false;
    }
    return true;
}
