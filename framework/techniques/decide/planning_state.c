/* Packing a plan's states into the bits that their bounds need, and holding a search alone. */
#include "planning_model.h"

#include <string.h>

void lami_plan_pack(const plan_model *model, const plan_state *state, uint8_t *bytes) {
    uint64_t waiting = 0;
    uint32_t bits = 0;
    for (uint32_t i = 0; i < model->fact_count; i++) {
        waiting |= (uint64_t)((int64_t)state->values[i] - model->facts[i].least) << bits;
        for (bits += model->facts[i].width; bits >= 8; bits -= 8) {
            *bytes++ = (uint8_t)waiting;
            waiting >>= 8;
        }
    }
    if (bits > 0) {
        *bytes = (uint8_t)waiting;
    }
}

void lami_plan_unpack(const plan_model *model, const uint8_t *bytes, plan_state *state) {
    uint64_t waiting = 0;
    uint32_t bits = 0;
    for (uint32_t i = 0; i < model->fact_count; i++) {
        const plan_fact *fact = &model->facts[i];
        for (; bits < fact->width; bits += 8) {
            waiting |= (uint64_t)*bytes++ << bits;
        }
        const int64_t above = (int64_t)(waiting & (plan_bit(fact->width) - 1));
        state->values[i] = plan_clamp(fact->least + above, fact->least, fact->most);
        waiting >>= fact->width;
        bits -= fact->width;
    }
}

lam_status lami_plan_read_start(const plan_model *model, const int32_t *values, plan_state *state,
                                lam_error *error) {
    *state = (plan_state){{0}};
    for (uint32_t i = 0; i < model->fact_count; i++) {
        const plan_fact *fact = &model->facts[i];
        const int32_t most = fact->most < LAM_PLAN_MAX_VALUE ? fact->most : LAM_PLAN_MAX_VALUE;
        const int32_t value = values ? values[i] : plan_clamp(0, fact->least, most);
        state->values[i] = fact->is_number ? value : value != 0;
        if (state->values[i] < fact->least || state->values[i] > most) {
            return lam_error_set(error, LAM_INVALID, "'%s' starts at %d, but must be from %d to %d",
                                 fact->name, value, fact->least, most);
        }
    }
    return LAM_OK;
}

/* ---- Alone ---- */

typedef struct alone_job {
    void (*compile)(lam_compiler *, const void *, void *);
    size_t plan_size;
    plan_alone *alone;
} alone_job;

static void compile_alone(lam_compiler *compiler, const void *settings, void *unused) {
    (void)unused;
    const alone_job *job = lam_compiler_kind(compiler)->user;
    void *plan = lam_compiler_allocate(compiler, 1, job->plan_size);
    if (plan) {
        job->compile(compiler, settings, plan);
    }
    job->alone->plan = plan;
}

static lam_result never_run(lam_turn *turn, const void *plan) {
    (void)turn;
    (void)plan;
    return LAM_RESULT_FAILED;
}

void *lami_plan_alone_create(size_t size, size_t plan_size,
                             void (*compile)(lam_compiler *, const void *, void *), const void *def,
                             const lam_allocator *allocator, lam_error *error) {
    if (!def) {
        lam_error_set(error, LAM_INVALID, "planning needs a definition");
        return NULL;
    }
    plan_alone *alone = lam_allocate(allocator, 1, size);
    if (!alone) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for planning");
        return NULL;
    }
    alone->allocator = allocator ? *allocator : (lam_allocator){0};
    alone_job job = {compile, plan_size, alone};
    const lam_task_kind kind = {"plan", .compile = compile_alone, .update = never_run,
                                .user = &job};
    alone->decider =
        lam_decider_create(&(lam_decider_def){{&kind, def}, .allocator = alone->allocator}, error);
    if (alone->decider) {
        alone->state = lam_allocate(allocator, 1, lam_decider_state(alone->decider)->size);
        if (alone->state) {
            return alone;
        }
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for planning");
    }
    lami_plan_alone_destroy(alone, size);
    return NULL;
}

void lami_plan_alone_destroy(plan_alone *alone, size_t size) {
    const lam_allocator allocator = alone->allocator;
    if (alone->state) {
        lam_release(&allocator, alone->state, 1, lam_decider_state(alone->decider)->size);
    }
    lam_decider_destroy(alone->decider);
    lam_release(&allocator, alone, 1, size);
}

void lami_plan_alone_clear(plan_alone *alone) {
    memset(alone->state, 0, lam_decider_state(alone->decider)->size);
}

void lami_plan_alone_transfer(plan_alone *alone, const plan_model *model, lam_archive *archive) {
    if (lam_archive_number(archive, model->fingerprint) != model->fingerprint) {
        lam_archive_fail(archive, LAM_BAD_DATA,
                         "the saved search for a plan has another definition; define it as it was "
                         "saved");
    }
    lam_archive_values(archive, lam_decider_state(alone->decider), alone->state, 1);
    if (lam_archive_is_loading(archive) && !lam_archive_is_ok(archive)) {
        lami_plan_alone_clear(alone);
    }
}
