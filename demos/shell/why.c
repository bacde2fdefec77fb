#include "why.h"

#include "inspection.h"

#include <lamina/addons/inspector/why.h>
#include <lamina/core/cause.h>

#include <stdlib.h>

static const char *option_of(const shell_question *question) {
    return question->choice ? "--why-not" : "--why";
}

static lam_status find_last_tick(shell_run *run, uint32_t *last) {
    const shell_tape *tape = &run->recording.tape;
    for (uint32_t i = 0; i < run->options.question_count; i++) {
        const shell_question *question = &run->options.questions[i];
        if (question->tick <= tape->start || question->tick > tape->start + tape->count) {
            return tape->count == 0
                       ? lam_error_set(&run->error, LAM_NOT_FOUND, "%s: '%.120s' holds no ticks",
                                       option_of(question), run->options.replay)
                       : lam_error_set(&run->error, LAM_NOT_FOUND,
                                       "%s: there is no tick %u in '%.120s', which holds ticks %u "
                                       "to %u",
                                       option_of(question), question->tick, run->options.replay,
                                       tape->start + 1, tape->start + tape->count);
        }
        *last = question->tick > *last ? question->tick : *last;
    }
    return LAM_OK;
}

/* A game may make a world anew in any tick, as for its next level. */
static lam_status trace_worlds(shell_run *run) {
    lam_inspected worlds[SHELL_MAX_WORLDS];
    const uint32_t count = shell_inspected_worlds(run, worlds);
    for (uint32_t i = 0; i < count; i++) {
        if (worlds[i].world && lam_world_set_tracing(worlds[i].world, true) != LAM_OK) {
            run->error = *lam_world_error(worlds[i].world);
            return run->error.status;
        }
    }
    return LAM_OK;
}

static lam_status answer(shell_run *run, const shell_question *question, lam_writer *text) {
    lam_inspected worlds[SHELL_MAX_WORLDS];
    shell_inspected_worlds(run, worlds);
    uint32_t world = 0;
    const lam_agent agent = shell_inspected_agent(run, question->agent.text, &world);
    if (lam_agent_is_null(agent) ||
        (question->choice &&
         lam_why_not_write(&worlds[world], agent, question->choice, text, &run->error) != LAM_OK)) {
        const lam_error reason = run->error;
        return lam_error_set(&run->error, reason.status, "%s: at tick %u, %s", option_of(question),
                             question->tick, reason.message);
    }
    if (!question->choice) {
        lam_why_write(&worlds[world], agent, text);
    }
    return LAM_OK;
}

/* It goes past the last question only for an option that wants the whole run. */
static lam_status replay(shell_run *run, uint32_t last, lam_writer *answers) {
    const shell_options *options = &run->options;
    const bool is_whole =
        options->json || options->save || options->record || options->trace || options->lessons;
    lam_status status = shell_run_begin(run, SHELL_PLAYING, run->options.recipe.seed);
    while (status == LAM_OK &&
           (run->session.tick < last || (is_whole && !shell_run_is_done(run)))) {
        status = trace_worlds(run);
        status = status == LAM_OK ? shell_run_tick(run) : status;
        for (uint32_t i = 0; status == LAM_OK && i < run->options.question_count; i++) {
            if (run->options.questions[i].tick == run->session.tick) {
                status = answer(run, &run->options.questions[i], &answers[i]);
            }
        }
    }
    return shell_run_end(run) == LAM_OK ? status : LAM_FAILED;
}

/* Several answers each get a heading. The result of --json comes last. */
static void gather(shell_run *run, const lam_writer *answers) {
    const uint32_t count = run->options.question_count;
    lam_writer report = run->result;
    run->result = (lam_writer){.failed = report.failed};
    for (uint32_t i = 0; i < count; i++) {
        const shell_question *question = &run->options.questions[i];
        if (count > 1) {
            lam_write_text(&run->result, "%s# ", i > 0 ? "\n" : "");
            lam_words_clean(question->agent.text, &run->result);
            lam_write_text(&run->result, "@%u%s", question->tick, question->choice ? ":" : "");
            lam_words_clean(question->choice, &run->result);
            lam_write_text(&run->result, "\n");
        }
        lam_write_bytes(&run->result, answers[i].bytes, answers[i].size);
        run->result.failed = run->result.failed || answers[i].failed;
    }
    lam_write_bytes(&run->result, report.bytes, run->options.json ? report.size : 0);
    lam_writer_release(&report);
}

lam_status shell_answer_questions(shell_run *run) {
    uint32_t last = 0;
    if (find_last_tick(run, &last) != LAM_OK) {
        return run->error.status;
    }
    lam_writer *answers = calloc(run->options.question_count, sizeof *answers);
    if (!answers) {
        return lam_error_set(&run->error, LAM_NO_MEMORY, "out of memory for the answers");
    }
    const lam_status status = replay(run, last, answers);
    if (status == LAM_OK) {
        gather(run, answers);
    }
    for (uint32_t i = 0; i < run->options.question_count; i++) {
        lam_writer_release(&answers[i]);
    }
    free(answers);
    return status;
}
