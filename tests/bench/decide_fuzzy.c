/* A Mamdani and a Takagi-Sugeno engine, each run by Lamina and by fuzzylite from the same file. */
#include "decide.h"
#include "decide_fuzzylite.h"

#include <lamina/techniques/decide/fll.h>

#include <math.h>
#include <stdio.h>

enum {
    ROWS = 10000,
    ROUNDS = 31,
    MOST_INPUTS = 3,
    MOST_BYTES = 1 << 14,
};

typedef struct contest {
    const char *path;
    const char *our_key, *peer_key;
    char text[MOST_BYTES];
    lam_draft draft;
    const lam_fuzzy_engine_def *def;
    lam_fuzzy_engine *engine;
    peer_engine *peer;
    double inputs[ROWS * MOST_INPUTS];
    double ours[ROWS], theirs[ROWS];
    double our_seconds[ROUNDS], peer_seconds[ROUNDS];
} contest;

static const char *load(contest *run) {
    static lam_error error;
    FILE *file = fopen(run->path, "rb");
    if (!file) {
        lam_error_set(&error, LAM_NOT_FOUND, "cannot read %s", run->path);
        return error.message;
    }
    const lam_file source = {run->path, run->text, fread(run->text, 1, MOST_BYTES - 1, file)};
    fclose(file);
    run->def = lam_fll_read(&run->draft, &source);
    run->engine = lam_fuzzy_engine_create(run->def, &error);
    if (!run->engine) {
        return error.message;
    }
    if (run->def->input_count > MOST_INPUTS || run->def->output_count != 1) {
        return "an engine must have one output, and three inputs at most";
    }
#ifdef BENCH_HAS_FUZZYLITE
    run->peer = peer_create(run->text);
    if (!run->peer) {
        return "fuzzylite refused an engine";
    }
#endif
    return NULL;
}

static void draw_inputs(contest *run, lam_random *random) {
    for (uint32_t i = 0; i < ROWS * run->def->input_count; i++) {
        const lam_fuzzy_variable_def *input = &run->def->inputs[i % run->def->input_count];
        run->inputs[i] = (double)lam_random_range(random, (float)input->least, (float)input->most);
    }
}

static double time_ours(contest *run) {
    const size_t width = run->def->input_count;
    lam_fuzzy_memory memory = {0};
    const double start = bench_seconds();
    for (size_t row = 0; row < ROWS; row++) {
        lam_fuzzy_engine_run(run->engine, &run->inputs[row * width], &run->ours[row], &memory);
    }
    return bench_seconds() - start;
}

/* The two take turns by the round, so that a busy spell on the machine slows both alike. */
static const char *run_rounds(contest *run) {
    lam_random random = lam_random_make(1, 0);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        draw_inputs(run, &random);
        run->our_seconds[round] = time_ours(run);
#ifdef BENCH_HAS_FUZZYLITE
        const double start = bench_seconds();
        peer_run(run->peer, run->inputs, run->theirs, ROWS);
        run->peer_seconds[round] = bench_seconds() - start;
        for (uint32_t row = 0; row < ROWS; row++) {
            if (!(fabs(run->ours[row] - run->theirs[row]) <= 1e-9)) {
                return "Lamina and fuzzylite gave different outputs";
            }
        }
#endif
    }
    return NULL;
}

/* Returns the speed-up, or 0 with no peer. */
static double report(contest *run, bench_figures *figures) {
    const double ours = bench_median(run->our_seconds, ROUNDS) * 1e9 / ROWS;
    const double theirs = bench_median(run->peer_seconds, ROUNDS) * 1e9 / ROWS;
    bench_add(figures, run->our_key, "for a row of inputs, in the median round", ours);
    if (run->peer) {
        bench_add(figures, run->peer_key, "likewise", theirs);
    }
    return theirs / ours;
}

const char *bench_fuzzy(bench_figures *figures) {
    static const char *const names[][3] = {
        {BENCH_FOLDER "/aggression.fll", "mamdani_ns", "fuzzylite_mamdani_ns"},
        {BENCH_FOLDER "/steering.fll", "sugeno_ns", "fuzzylite_sugeno_ns"},
    };
    static contest contests[LAM_COUNT(names)];
    double product = 1;
    for (size_t i = 0; i < LAM_COUNT(names); i++) {
        contest *run = &contests[i];
        run->path = names[i][0];
        run->our_key = names[i][1];
        run->peer_key = names[i][2];
        const char *fault = load(run);
        fault = fault ? fault : run_rounds(run);
        product *= fault ? 0 : report(run, figures);
#ifdef BENCH_HAS_FUZZYLITE
        peer_destroy(run->peer);
#endif
        lam_fuzzy_engine_destroy(run->engine);
        lam_draft_release(&run->draft);
        if (fault) {
            return fault;
        }
    }
    printf("two fuzzy engines, %d rounds of %d rows each\n\n", ROUNDS, ROWS);
    if (product > 0) {
        bench_add(figures, "fuzzy_vs_fuzzylite", "the geometric mean of the two speed-ups",
                  sqrt(product));
    } else {
        fputs("bench decide: fuzzy_vs_fuzzylite needs g++ and libfuzzylite-dev\n", stderr);
    }
    return NULL;
}
