/* Making a decider, and running one as a whole. */
#include "decider.h"

#include <lamina/base/maths.h>

#include <string.h>

static const float usual_tick_rate = 60;
static const float fastest_tick_rate = 1e6f;

static void finish_state(lam_compiler *compiler) {
    lam_decider *decider = compiler->decider;
    if (decider->state.field_count == 0) {
        /* So that state can always be allocated, saved and loaded alike. */
        lam_compiler_state(compiler, "nothing", lam_type_table(LAM_UINT8), 1);
    }
    const uint32_t alignment = compiler->alignment;
    decider->state.name = "decider";
    decider->state.size = (decider->state.size + alignment - 1) / alignment * alignment;
    decider->state.fields = decider->fields;
    decider->chart.parts = decider->parts;
    decider->chart.links = decider->links;
    lam_error error;
    if (lam_compiler_is_ok(compiler) && lam_table_check(&decider->state, &error) != LAM_OK) {
        lam_compiler_fault(compiler, NULL, error.status, "%s", error.message);
    }
}

static void compile(lam_compiler *compiler) {
    const lam_decider_def *def = compiler->def;
    lam_error error;
    if (def->facts && lam_table_check(def->facts, &error) != LAM_OK) {
        lam_compiler_fault(compiler, NULL, error.status, "%s", error.message);
        return;
    }
    const float rate =
        lam_compiler_number(compiler, "tick_rate", &def->tick_rate, 0, fastest_tick_rate);
    compiler->tick_rate = rate > 0 ? rate : usual_tick_rate;
    compiler->decider->root = lam_compiler_task(compiler, &def->task);
    finish_state(compiler);
}

lam_decider *lam_decider_create(const lam_decider_def *def, lam_error *error) {
    if (!def) {
        lam_error_set(error, LAM_INVALID, "a decider needs a definition");
        return NULL;
    }
    lam_decider *decider = lam_allocate(&def->allocator, 1, sizeof *decider);
    lam_draft own = {{def->allocator}};
    lam_draft *draft = def->draft ? def->draft : &own;
    lam_compiler compiler = {def, decider, draft, draft->failures, .alignment = 1};
    compiler.open[0].about = def->task.settings ? def->task.settings : def->task.name;
    if (decider) {
        decider->arena.allocator = def->allocator;
        compile(&compiler);
    } else {
        lami_compiler_out_of_memory(&compiler);
    }
    if (!lam_compiler_is_ok(&compiler)) {
        lam_draft_error(draft, error);
        lam_decider_destroy(decider);
        decider = NULL;
    }
    lam_draft_release(&own);
    return decider;
}

void lam_decider_destroy(lam_decider *decider) {
    if (!decider) {
        return;
    }
    const lam_allocator allocator = decider->arena.allocator;
    lam_release(&allocator, decider->fields, decider->field_capacity, sizeof *decider->fields);
    lam_release(&allocator, decider->field_parts, decider->field_part_capacity,
                sizeof *decider->field_parts);
    lam_release(&allocator, decider->parts, decider->part_capacity, sizeof *decider->parts);
    lam_release(&allocator, decider->details, decider->detail_capacity, sizeof *decider->details);
    lam_release(&allocator, decider->links, decider->link_capacity, sizeof *decider->links);
    lam_arena_release(&decider->arena);
    lam_release(&allocator, decider, 1, sizeof *decider);
}

const lam_table *lam_decider_state(const lam_decider *decider) {
    return &decider->state;
}

const lam_chart *lam_decider_chart(const lam_decider *decider) {
    return &decider->chart;
}

bool lam_decider_is_serial(const lam_decider *decider) {
    return decider->serial;
}

const void *lam_decider_plan(const lam_decider *decider, const lam_task_kind *kind,
                             uint32_t index) {
    for (uint32_t i = 0; i < decider->chart.part_count; i++) {
        const lam_task *task = decider->details[i].task;
        if (task && task->update == kind->update && index-- == 0) {
            return task->plan;
        }
    }
    return NULL;
}

static inline bool begin_turn(const lam_decider *decider, lam_turn *turn) {
    turn->failed = false;
    turn->degree = 1;
    turn->frame = NULL;
    if (!turn->state || (!turn->facts && decider->needs_facts)) {
        lam_turn_fail(turn, "the turn has no %s", turn->state ? "facts" : "state");
        return false;
    }
    return true;
}

lam_result lam_decider_update(const lam_decider *decider, lam_turn *turn) {
    if (!begin_turn(decider, turn)) {
        return LAM_RESULT_FAILED;
    }
    const lam_result result = lam_task_run(decider->root, turn);
    if (turn->failed) {
        lam_task_halt(decider->root, turn, LAM_RESULT_FAILED);
        return LAM_RESULT_FAILED;
    }
    return result;
}

void lam_decider_halt(const lam_decider *decider, lam_turn *turn) {
    if (begin_turn(decider, turn)) {
        lam_task_halt(decider->root, turn, LAM_RESULT_ABANDONED);
    }
}

static bool is_running(const lam_task *task, const lam_turn *turn) {
    return task && task->kind && *(const uint8_t *)lam_turn_state(turn, task->running) != 0;
}

static const lam_task *successor(const lam_decider *next, uint64_t label) {
    for (uint32_t i = 0; next && i < next->chart.part_count; i++) {
        const part_detail *part = &next->details[i];
        if (part->label == label && part->task && part->task->kind) {
            return part->task;
        }
    }
    return NULL;
}

static bool must_retire(const lam_decider *decider, const lam_turn *turn, const lam_decider *next,
                        uint32_t index) {
    const part_detail *part = &decider->details[index];
    return is_running(part->task, turn) && !successor(next, part->label);
}

static void hand_over(const part_detail *part, lam_turn *turn, const lam_decider *next) {
    const lam_task *task = part->task;
    const bool listens = is_running(task, turn) && task->kind->retire;
    const lam_task *heir = listens ? successor(next, part->label) : NULL;
    if (heir && heir->update == task->update) {
        task->kind->retire(turn, task->plan, heir->plan);
    }
}

/* From last to first, so that nested states exit from the inside out. A task whose owner goes too
 * is left for that to halt, in its own way. */
void lam_decider_retire(const lam_decider *decider, lam_turn *turn, const lam_decider *next) {
    if (!begin_turn(decider, turn)) {
        return;
    }
    for (uint32_t i = decider->chart.part_count; i-- > 0;) {
        bool halts = must_retire(decider, turn, next, i);
        for (uint32_t owner = decider->parts[i].parent; halts && owner > 0;
             owner = decider->parts[owner - 1].parent) {
            halts = !must_retire(decider, turn, next, owner - 1);
        }
        if (halts) {
            lam_task_halt(decider->details[i].task, turn, LAM_RESULT_ABANDONED);
        }
        hand_over(&decider->details[i], turn, next);
    }
}

void lam_decider_describe(const lam_decider *decider, const lam_turn *turn, lam_writer *text) {
    lam_write_text(text, "%s", "");
    for (uint32_t i = 0; turn->state && i < decider->chart.part_count; i++) {
        const part_detail *part = &decider->details[i];
        if (!is_running(part->task, turn)) {
            continue;
        }
        const char *caption = decider->parts[i].caption;
        const lam_task_kind *kind = part->task->kind;
        lam_write_text(text, "%*s%s%s", 2 * (int)part->depth, "", decider->parts[i].kind,
                       kind->describe || *caption ? ": " : "");
        if (kind->describe) {
            kind->describe(turn, part->task->plan, text);
        }
        lam_write_text(text, "%s\n", kind->describe ? "" : caption);
    }
}
