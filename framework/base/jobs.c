#include <lamina/base/jobs.h>

void lam_jobs_run(const lam_jobs *jobs, lam_job *task, void *context, uint32_t count) {
    if (jobs && jobs->run && count > 1) {
        jobs->run(jobs->user, task, context, count);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        task(context, i);
    }
}
