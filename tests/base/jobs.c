#include "support/harness.h"
#include "support/heap.h"

#include <lamina/base/jobs.h>

#include <stdatomic.h>

enum {
    MOST_TASKS = 40
};

static void count_run(void *context, uint32_t index) {
    ((uint32_t *)context)[index]++;
}

static void pass_time(double seconds) {
    const double end = lam_clock_seconds() + seconds;
    while (lam_clock_seconds() < end) {
    }
}

static void each_task_runs_once_whether_workers_spin_or_sleep(void) {
    const uint32_t counts[] = {0, 1, 2, 5, LAM_MAX_THREADS};
    for (uint32_t i = 0; i < LAM_COUNT(counts); i++) {
        lam_threads *threads = counts[i] > 0 ? lam_threads_create(counts[i], NULL, NULL) : NULL;
        const lam_jobs jobs = lam_threads_jobs(threads);
        CHECK_INT(jobs.threads, counts[i]);
        uint32_t wrong = 0;
        for (uint32_t batch = 0; batch < 300; batch++) {
            uint32_t runs[MOST_TASKS] = {0};
            lam_jobs_run(&jobs, count_run, runs, batch % MOST_TASKS);
            for (uint32_t task = 0; task < MOST_TASKS; task++) {
                wrong += runs[task] != (task < batch % MOST_TASKS);
            }
            pass_time(batch % 30 == 0 ? 0.002 : 0);
        }
        CHECK_INT(wrong, 0);
        lam_threads_destroy(threads);
    }
}

typedef struct meeting {
    atomic_uint present;
    bool met[3];
} meeting;

/* Only three threads at once can all get through. The last outlasts the caller's spinning. */
static void meet(void *context, uint32_t index) {
    meeting *room = context;
    atomic_fetch_add(&room->present, 1);
    const double give_up = lam_clock_seconds() + 30;
    while (atomic_load(&room->present) < 3 && lam_clock_seconds() < give_up) {
    }
    pass_time(0.005 * index);
    room->met[index] = atomic_load(&room->present) == 3 && lam_clock_seconds() < give_up;
}

static void sleeping_workers_wake_and_the_caller_waits_for_the_last(void) {
    lam_threads *threads = lam_threads_create(3, NULL, NULL);
    const lam_jobs jobs = lam_threads_jobs(threads);
    for (uint32_t i = 0; i < 3; i++) {
        pass_time(0.01);
        meeting room = {0};
        lam_jobs_run(&jobs, meet, &room, 3);
        CHECK(room.met[0] && room.met[1] && room.met[2]);
    }
    lam_threads_destroy(threads);
}

static void too_many_threads_and_no_memory_are_errors(void) {
    test_heap heap = {.fail_at = 1};
    const lam_allocator allocator = test_heap_allocator(&heap);
    lam_error error;
    CHECK(!lam_threads_create(LAM_MAX_THREADS + 1, NULL, &error) && error.status == LAM_LIMIT);
    CHECK(!lam_threads_create(2, &allocator, &error) && error.status == LAM_NO_MEMORY);
    lam_threads_destroy(lam_threads_create(2, &allocator, &error));
    CHECK(heap.requests == 2 && heap.bytes == 0);
}

int main(void) {
    const test_case cases[] = {
        TEST(each_task_runs_once_whether_workers_spin_or_sleep),
        TEST(sleeping_workers_wake_and_the_caller_waits_for_the_last),
        TEST(too_many_threads_and_no_memory_are_errors),
    };
    return test_run(cases, LAM_COUNT(cases));
}
