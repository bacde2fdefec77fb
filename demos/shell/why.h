/* --why and --why-not: questions about a recording. */
#ifndef DEMOS_SHELL_WHY_H
#define DEMOS_SHELL_WHY_H

#include "run.h"

/* Reads AGENT@TICK or, `with_choice`, AGENT@TICK:NAME. The question points into the text. */
lam_status shell_question_read(shell_question *question, const char *text, bool with_choice,
                               lam_error *error);

/* Replays as far as the last tick that is asked about, and leaves the answers in the run's result
 * in the order asked. */
lam_status shell_answer_questions(shell_run *run);

#endif
