/* --why and --why-not, on a recording of the puck. */
#include "launch.h"

#include <stdlib.h>
#include <string.h>

static void questions_are_answered_in_the_order_asked(void) {
    CHECK_INT(launch("--headless --seconds 20 --without ornament --record run").status, 0);
    const outcome one = launch("--replay run --why slider@1,200");
    CHECK_INT(one.status, 0);
    CHECK_TEXT(one.output, "giving no orders\n← its ornament layer is switched off\n");
    CHECK_TEXT(one.errors, "");
    const outcome both = launch("--replay run --why slider@90 --why=0@1");
    CHECK(strncmp(both.output, "# slider@90\ngiving", strlen("# slider@90\ngiving")) == 0);
    CHECK_CONTAINS(both.output, "\n\n# 0@1\ngiving no orders\n");
    const outcome whole = launch("--replay run --why slider@5 --json");
    CHECK_CONTAINS(whole.output, "switched off\n{");
    CHECK_INT(outcome_number(&whole, "ticks"), 1200);
}

static void a_question_with_no_answer_fails_with_the_reason(void) {
    launch("--headless --seconds 2 --record run");
    CHECK_REFUSED(launch("--replay run --why slider@121"), 1,
                  "--why: there is no tick 121 in 'run', which holds ticks 1 to 120");
    CHECK_REFUSED(launch("--replay run --why slider@0"), 1, "there is no tick 0");
    CHECK_REFUSED(launch("--replay run --why slider@5 --why ghost@9"), 1,
                  "--why: at tick 9, there is no agent 'ghost'; try 'slider 0'");
    CHECK_REFUSED(launch("--replay run --why-not slider@5:flee"), 1,
                  "--why-not: at tick 5, slider 0 has no behavior, state or option 'flee'");
    CHECK_REFUSED(launch("--replay missing --why slider@5"), 1, "missing");
    CHECK_REFUSED(launch("--replay run --why slider@-1"), 2, "the tick of --why");
    CHECK_REFUSED(launch("--replay run --why-not slider@5:"), 2, "takes AGENT@TICK:NAME");
}

int main(void) {
    /* So that any attempt at a window would fail. */
    setenv("SDL_VIDEODRIVER", "none", 1);
    const test_case cases[] = {
        TEST(questions_are_answered_in_the_order_asked),
        TEST(a_question_with_no_answer_fails_with_the_reason),
    };
    return test_run_in_scratch(cases, LAM_COUNT(cases));
}
