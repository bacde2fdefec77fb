/* What tasks do within a turn. */
#include <lamina/techniques/decide/compiler.h>

#include <float.h>
#include <math.h>
#include <string.h>

void lam_turn_fail(lam_turn *turn, const char *format, ...) {
    if (!turn->failed) {
        va_list values;
        va_start(values, format);
        lam_error_set_list(turn->error, LAM_FAILED, format, values);
        va_end(values);
    }
    turn->failed = true;
}

lam_random *lam_turn_random(lam_turn *turn) {
    if (!turn->random) {
        lam_turn_fail(turn, "something is left to chance, but the turn has no `random`");
    }
    return turn->random ? turn->random : &turn->spare;
}

void lam_task_halt(const lam_task *task, lam_turn *turn, lam_result why) {
    uint8_t *running = task && task->kind ? lam_turn_state(turn, task->running) : NULL;
    if (running && *running) {
        *running = false;
        if (task->kind->stop) {
            task->kind->stop(turn, task->plan, why);
        }
    }
}

lam_result lam_task_run_stateful(const lam_task *task, lam_turn *turn) {
    uint8_t *running = lam_turn_state(turn, task->running);
    if (!*running) {
        if (turn->failed) {
            return LAM_RESULT_FAILED;
        }
        *running = true;
        if (task->kind->start) {
            task->kind->start(turn, task->plan);
        }
    }
    lam_result result = task->update(turn, task->plan);
    if (result == LAM_RESULT_RUNNING) {
        return result;
    }
    if (result != LAM_RESULT_SUCCEEDED && result != LAM_RESULT_FAILED) {
        lam_turn_fail(turn,
                      "the task '%s' returned %d; an update must return LAM_RESULT_RUNNING, "
                      "_SUCCEEDED or _FAILED",
                      task->kind->name, (int)result);
        result = LAM_RESULT_FAILED;
    }
    lam_task_halt(task, turn, result);
    return result;
}

lam_result lam_task_run_once(const lam_task *task, lam_turn *turn) {
    const lam_result result = lam_task_run(task, turn);
    lam_task_halt(task, turn, LAM_RESULT_ABANDONED);
    return result;
}

float lam_turn_value(lam_turn *turn, const lam_expression *expression, float fallback) {
    const float value = expression ? lam_expression_value(expression, turn->facts) : fallback;
    if (expression && !isfinite(value)) {
        lam_turn_fail(turn, "\"%s\" gives %s", lam_expression_text(expression),
                      isnan(value) ? "NaN" : "infinity");
        return 0;
    }
    return value;
}

double lam_turn_get(const lam_turn *turn, lam_variable variable) {
    return lam_type_number(variable.type, (const uint8_t *)turn->facts + variable.offset);
}

static double clamp(double value, double least, double most) {
    return value < least ? least : value > most ? most : value;
}

static inline void store(lam_turn *turn, lam_variable variable, double value) {
    /* The greatest double below 2^64. */
    const double widest = 0x1.fffffffffffffp63;
    if (!isfinite(value)) {
        lam_turn_fail(turn, "a variable was to be set to %s", isnan(value) ? "NaN" : "infinity");
        return;
    }
    void *at = (uint8_t *)turn->facts + variable.offset;
    switch (variable.type) {
    case LAM_FLOAT:
        *(float *)at = (float)clamp(value, -(double)FLT_MAX, (double)FLT_MAX);
        break;
    case LAM_BOOL:
        *(bool *)at = value != 0;
        break;
    case LAM_INT:
        *(int32_t *)at = (int32_t)clamp(round(value), INT32_MIN, INT32_MAX);
        break;
    case LAM_UINT8:
        *(uint8_t *)at = (uint8_t)clamp(round(value), 0, UINT8_MAX);
        break;
    case LAM_UINT16:
        *(uint16_t *)at = (uint16_t)clamp(round(value), 0, UINT16_MAX);
        break;
    case LAM_UINT64:
        *(uint64_t *)at = (uint64_t)clamp(round(value), 0, widest);
        break;
    case LAM_DOUBLE:
        *(double *)at = value;
        break;
    default:
        *(uint32_t *)at = (uint32_t)clamp(round(value), 0, UINT32_MAX);
        break;
    }
}

void lam_turn_set(lam_turn *turn, lam_variable variable, double value) {
    const double before = turn->on_set ? lam_turn_get(turn, variable) : 0;
    store(turn, variable, value);
    if (turn->on_set && lam_turn_get(turn, variable) != before) {
        turn->on_set(turn, variable.offset);
    }
}

uint32_t lam_compiler_strand(lam_compiler *compiler) {
    if (!lam_compiler_host(compiler)) {
        return 0;
    }
    return lam_compiler_state(compiler, "strand", lam_type_table(LAM_CAUSE), 1) + 1;
}

void lam_strand_choose(lam_turn *turn, uint32_t strand, const lam_choice *choice) {
    const uint64_t outer = turn->cause ? *turn->cause : 0;
    lam_turn_choose(turn, choice);
    lam_strand_leave(turn, strand, outer);
}

lam_claim lam_turn_claim(lam_turn *turn, const lam_token *token) {
    if (!turn->broker) {
        lam_turn_fail(turn, "a token is needed, but the turn has no `broker` to hand it out");
        return LAM_CLAIM_REFUSED;
    }
    return turn->broker->claim(turn->broker->user, turn, token);
}

void lam_turn_release(lam_turn *turn, const lam_token *token) {
    if (turn->broker) {
        turn->broker->release(turn->broker->user, turn, token);
    }
}
