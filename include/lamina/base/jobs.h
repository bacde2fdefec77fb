/* Running work on several threads: through the host's job system, or Lamina's own threads. */
#ifndef LAMINA_BASE_JOBS_H
#define LAMINA_BASE_JOBS_H

#include <lamina/base/error.h>
#include <lamina/base/memory.h>

enum {
    LAM_MAX_THREADS = 64
};

typedef void lam_job(void *context, uint32_t index);

/* A job system. A zeroed one runs everything on the calling thread. */
typedef struct lam_jobs {
    /* Calls `task` once for each index below `count`, in any order and on any threads, and returns
     * when all have finished. Tasks never wait for each other and never start more. */
    void (*run)(void *user, lam_job *task, void *context, uint32_t count);
    void *user;
    uint32_t threads; /* how many tasks it can run at once */
} lam_jobs;

LAM_API void lam_jobs_run(const lam_jobs *jobs, lam_job *task, void *context, uint32_t count);

typedef struct lam_threads lam_threads;

/* `count` includes the calling thread, which works too. A build without threads answers
 * LAM_UNSUPPORTED to more than one. */
LAM_API lam_threads *lam_threads_create(uint32_t count, const lam_allocator *allocator,
                                        lam_error *error);
LAM_API void lam_threads_destroy(lam_threads *threads);

/* Valid while the threads live. One caller at a time. */
LAM_API lam_jobs lam_threads_jobs(lam_threads *threads);

/* Seconds on a steady clock, for measuring cost. Nothing that an agent does depends on it. */
LAM_API double lam_clock_seconds(void);

#endif
