/* All that depends on the operating system: the clock and the worker threads. Set-up defines
 * LAM_THREADS where there are threads; without it this file is plain C11.
 */
#if (defined(LAM_THREADS) && !defined(_WIN32)) || defined(__wasi__)
#define _POSIX_C_SOURCE 200809L
#endif

#include <lamina/base/jobs.h>

#include <time.h>

#ifdef LAM_THREADS

static void serve(lam_threads *threads);

/* Each system supplies a counter (sequentially consistent), a gate to sleep at, and a thread. */
#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <windows.h>

typedef volatile LONG shared_counter;
typedef HANDLE system_thread;
typedef struct system_gate {
    SRWLOCK lock;
    CONDITION_VARIABLE changed;
} system_gate;

static uint32_t counter_read(shared_counter *counter) {
    return (uint32_t)InterlockedOr(counter, 0);
}

static uint32_t counter_add(shared_counter *counter, uint32_t amount) {
    return (uint32_t)InterlockedExchangeAdd(counter, (LONG)amount) + amount;
}

static bool counter_replace(shared_counter *counter, uint32_t expected, uint32_t wanted) {
    return (uint32_t)InterlockedCompareExchange(counter, (LONG)wanted, (LONG)expected) == expected;
}

static bool gate_create(system_gate *gate) {
    InitializeSRWLock(&gate->lock);
    InitializeConditionVariable(&gate->changed);
    return true;
}

static void gate_destroy(system_gate *gate) {
    (void)gate;
}

static void gate_lock(system_gate *gate) {
    AcquireSRWLockExclusive(&gate->lock);
}

static void gate_unlock(system_gate *gate) {
    ReleaseSRWLockExclusive(&gate->lock);
}

static void gate_sleep(system_gate *gate) {
    SleepConditionVariableSRW(&gate->changed, &gate->lock, INFINITE, 0);
}

static void gate_wake_all(system_gate *gate) {
    WakeAllConditionVariable(&gate->changed);
}

static unsigned __stdcall thread_main(void *threads) {
    serve(threads);
    return 0;
}

static bool thread_start(system_thread *thread, lam_threads *threads) {
    *thread = (HANDLE)_beginthreadex(NULL, 0, thread_main, threads, 0, NULL);
    return *thread != NULL;
}

static void thread_join(system_thread thread) {
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

static void thread_yield(void) {
    SwitchToThread();
}

double lam_clock_seconds(void) {
    LARGE_INTEGER now;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return (double)now.QuadPart / (double)rate.QuadPart;
}

#else

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

typedef _Atomic uint32_t shared_counter;
typedef pthread_t system_thread;
typedef struct system_gate {
    pthread_mutex_t lock;
    pthread_cond_t changed;
} system_gate;

static uint32_t counter_read(shared_counter *counter) {
    return atomic_load(counter);
}

static uint32_t counter_add(shared_counter *counter, uint32_t amount) {
    return atomic_fetch_add(counter, amount) + amount;
}

static bool counter_replace(shared_counter *counter, uint32_t expected, uint32_t wanted) {
    return atomic_compare_exchange_strong(counter, &expected, wanted);
}

static bool gate_create(system_gate *gate) {
    if (pthread_mutex_init(&gate->lock, NULL) != 0) {
        return false;
    }
    if (pthread_cond_init(&gate->changed, NULL) != 0) {
        pthread_mutex_destroy(&gate->lock);
        return false;
    }
    return true;
}

static void gate_destroy(system_gate *gate) {
    pthread_cond_destroy(&gate->changed);
    pthread_mutex_destroy(&gate->lock);
}

static void gate_lock(system_gate *gate) {
    pthread_mutex_lock(&gate->lock);
}

static void gate_unlock(system_gate *gate) {
    pthread_mutex_unlock(&gate->lock);
}

static void gate_sleep(system_gate *gate) {
    pthread_cond_wait(&gate->changed, &gate->lock);
}

static void gate_wake_all(system_gate *gate) {
    pthread_cond_broadcast(&gate->changed);
}

static void *thread_main(void *threads) {
    serve(threads);
    return NULL;
}

static bool thread_start(system_thread *thread, lam_threads *threads) {
    return pthread_create(thread, NULL, thread_main, threads) == 0;
}

static void thread_join(system_thread thread) {
    pthread_join(thread, NULL);
}

static void thread_yield(void) {
    sched_yield();
}

double lam_clock_seconds(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif

/* Waking a thread costs as much as a short task, so it stays awake across the serial work between
 * two layers of a large world, though not the gap between two frames. */
static const double spin_seconds = 1e-3;

enum {
    LOOKS_BETWEEN_YIELDS = 256,
    CACHE_LINE = 64,
};

/* Each thread begins with the same part of every batch, whose data is then likely to be in its own
 * core's cache, and only afterwards helps the others. */
typedef struct thread_share {
    shared_counter unclaimed;
    uint8_t apart[CACHE_LINE];
} thread_share;

struct lam_threads {
    lam_allocator allocator;
    uint32_t count;
    uint32_t started;
    system_thread workers[LAM_MAX_THREADS];
    system_gate gate;

    /* The batch. A thread reads it only while it holds a claim, when it cannot be replaced. */
    lam_job *task;
    void *context;
    uint32_t task_count;

    thread_share shares[LAM_MAX_THREADS]; /* the caller's first */
    shared_counter seated;                /* workers that have taken a share */
    shared_counter unfinished;
    shared_counter sleeping_workers;
    shared_counter sleeping_callers;
    shared_counter stopping;
};

static bool worker_is_needed(lam_threads *threads, uint32_t seat) {
    return counter_read(&threads->shares[seat].unclaimed) > 0 ||
           counter_read(&threads->stopping) > 0;
}

static bool batch_is_finished(lam_threads *threads, uint32_t seat) {
    (void)seat;
    return counter_read(&threads->unfinished) == 0;
}

static void wait_until(lam_threads *threads, uint32_t seat, bool (*ready)(lam_threads *, uint32_t),
                       shared_counter *sleepers) {
    const double give_up = lam_clock_seconds() + spin_seconds;
    do {
        for (uint32_t i = 0; i < LOOKS_BETWEEN_YIELDS; i++) {
            if (ready(threads, seat)) {
                return;
            }
        }
        thread_yield();
    } while (lam_clock_seconds() < give_up);

    /* Counted before the last look, so that whoever changes the answer afterwards sees a sleeper.
     */
    gate_lock(&threads->gate);
    counter_add(sleepers, 1);
    while (!ready(threads, seat)) {
        gate_sleep(&threads->gate);
    }
    counter_add(sleepers, UINT32_MAX);
    gate_unlock(&threads->gate);
}

static void wake(lam_threads *threads, shared_counter *sleepers) {
    if (counter_read(sleepers) > 0) {
        gate_lock(&threads->gate);
        gate_wake_all(&threads->gate);
        gate_unlock(&threads->gate);
    }
}

/* Rounded up, so that the caller has a task if anyone has. */
static uint32_t start_of_share(const lam_threads *threads, uint32_t seat, uint32_t tasks) {
    return (uint32_t)(((uint64_t)tasks * seat + threads->count - 1) / threads->count);
}

static void run_share(lam_threads *threads, uint32_t seat) {
    shared_counter *unclaimed = &threads->shares[seat].unclaimed;
    for (uint32_t left; (left = counter_read(unclaimed)) > 0;) {
        if (counter_replace(unclaimed, left, left - 1)) {
            threads->task(threads->context,
                          start_of_share(threads, seat + 1, threads->task_count) - left);
            if (counter_add(&threads->unfinished, UINT32_MAX) == 0) {
                wake(threads, &threads->sleeping_callers);
            }
        }
    }
}

static void run_unclaimed(lam_threads *threads, uint32_t seat) {
    for (uint32_t i = 0; i < threads->count; i++) {
        run_share(threads, (seat + i) % threads->count);
    }
}

static void serve(lam_threads *threads) {
    const uint32_t seat = counter_add(&threads->seated, 1);
    while (counter_read(&threads->stopping) == 0) {
        run_unclaimed(threads, seat);
        wait_until(threads, seat, worker_is_needed, &threads->sleeping_workers);
    }
}

static void run_batch(void *user, lam_job *task, void *context, uint32_t count) {
    lam_threads *threads = user;
    threads->task = task;
    threads->context = context;
    threads->task_count = count;
    counter_add(&threads->unfinished, count);
    for (uint32_t seat = 0; seat < threads->count; seat++) {
        counter_add(&threads->shares[seat].unclaimed, start_of_share(threads, seat + 1, count) -
                                                          start_of_share(threads, seat, count));
    }
    wake(threads, &threads->sleeping_workers);
    run_unclaimed(threads, 0);
    wait_until(threads, 0, batch_is_finished, &threads->sleeping_callers);
}

static void stop_workers(lam_threads *threads) {
    counter_add(&threads->stopping, 1);
    wake(threads, &threads->sleeping_workers);
    for (uint32_t i = 0; i < threads->started; i++) {
        thread_join(threads->workers[i]);
    }
    gate_destroy(&threads->gate);
}

static lam_status start_workers(lam_threads *threads, lam_error *error) {
    if (gate_create(&threads->gate)) {
        while (threads->started + 1 < threads->count &&
               thread_start(&threads->workers[threads->started], threads)) {
            threads->started++;
        }
        if (threads->started + 1 == threads->count) {
            return LAM_OK;
        }
        stop_workers(threads);
    }
    return lam_error_set(error, LAM_UNSUPPORTED,
                         "the system allowed only %u of %u threads; ask for fewer",
                         threads->started + 1, threads->count);
}

#else

struct lam_threads {
    lam_allocator allocator;
    uint32_t count;
};

#ifdef __wasi__

/* WASI has no processor time. */
double lam_clock_seconds(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#else

/* Processor time: the only clock in C11 that never steps back. */
double lam_clock_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

#endif

static void run_batch(void *user, lam_job *task, void *context, uint32_t count) {
    (void)user;
    lam_jobs_run(NULL, task, context, count);
}

static void stop_workers(lam_threads *threads) {
    (void)threads;
}

static lam_status start_workers(lam_threads *threads, lam_error *error) {
    if (threads->count == 1) {
        return LAM_OK;
    }
    return lam_error_set(error, LAM_UNSUPPORTED,
                         "%u threads were asked of a build without threads; use one, pass your own "
                         "lam_jobs, or build with threads (Meson's -Dthreads=enabled, or -pthread)",
                         threads->count);
}

#endif

lam_threads *lam_threads_create(uint32_t count, const lam_allocator *allocator, lam_error *error) {
    if (count > LAM_MAX_THREADS) {
        lam_error_set(error, LAM_LIMIT, "%u threads were asked for; the most is %d", count,
                      LAM_MAX_THREADS);
        return NULL;
    }
    lam_threads *threads = lam_allocate(allocator, 1, sizeof *threads);
    if (!threads) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for the worker threads");
        return NULL;
    }
    threads->allocator = allocator ? *allocator : (lam_allocator){0};
    threads->count = count > 0 ? count : 1;
    if (start_workers(threads, error) != LAM_OK) {
        lam_release(allocator, threads, 1, sizeof *threads);
        return NULL;
    }
    return threads;
}

void lam_threads_destroy(lam_threads *threads) {
    if (threads) {
        stop_workers(threads);
        const lam_allocator allocator = threads->allocator;
        lam_release(&allocator, threads, 1, sizeof *threads);
    }
}

lam_jobs lam_threads_jobs(lam_threads *threads) {
    return threads ? (lam_jobs){run_batch, threads, threads->count} : (lam_jobs){0};
}
