#include "launch.h"

static void a_recording_repeats_at_any_thread_count(void) {
    const outcome first = launch("--headless --json --seconds 7 --record run");
    CHECK_CONTAINS(first.output, "\"ticks\": 420");
    for (int threads = 2; threads <= 4; threads++) {
        const outcome again = launch("--headless --json --replay run --threads %d", threads);
        CHECK_TEXT(again.output, first.output);
        CHECK_TEXT(again.errors, "");
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_recording_repeats_at_any_thread_count),
    };
    return test_run_in_scratch(cases, LAM_COUNT(cases));
}
