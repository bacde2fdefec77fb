/* Asking a decider's parts how they stand. */
#include "decider.h"

#include <lamina/base/number.h>

#include <string.h>

/* The part of the task that a part is or lies in, or 0. */
static uint32_t owner_of(const lam_decider *decider, uint32_t part) {
    while (part > 0 && !decider->details[part - 1].task) {
        part = decider->parts[part - 1].parent;
    }
    return part;
}

static lam_part_status status_of(const lam_task *task, const lam_turn *turn) {
    if (!task || !task->kind) {
        return LAM_PART_PLAIN;
    }
    return *(const uint8_t *)lam_turn_state(turn, task->running) ? LAM_PART_RUNNING : LAM_PART_IDLE;
}

static void describe(const lam_decider *decider, const lam_task *task, const lam_turn *turn,
                     lam_part_info *info) {
    lam_writer text = {decider->arena.allocator};
    task->kind->describe(turn, task->plan, &text);
    if (text.size > 0 && !text.failed) {
        lam_part_note(info, "%.*s", (int)text.size, (const char *)text.bytes);
    }
    lam_writer_release(&text);
}

bool lam_decider_inspect(const lam_decider *decider, const lam_turn *turn, uint32_t part,
                         lam_part_info *info) {
    if (!decider || !turn || !info || part - 1 >= decider->chart.part_count || !turn->state ||
        (!turn->facts && decider->needs_facts)) {
        return false;
    }
    const part_detail *detail = &decider->details[part - 1];
    const uint32_t owner = owner_of(decider, part);
    lam_turn copy = {
        turn->facts, turn->state, turn->tick, .user = turn->user, .holder = turn->holder,
        .degree = 1};
    const lam_task_kind *kind = detail->task ? detail->task->kind : NULL;
    *info = (lam_part_info){status_of(detail->task, turn), detail->task != NULL,
                            detail->probe || (kind && kind->describe)};
    if (info->status == LAM_PART_RUNNING && kind && kind->describe) {
        info->is_summary = true;
        describe(decider, detail->task, &copy, info);
    }
    if (detail->probe && owner > 0) {
        const lam_task *task = decider->details[owner - 1].task;
        info->status = detail->task ? info->status : LAM_PART_IDLE;
        detail->probe(&copy, task->plan, detail->item, info);
        /* State is not zeroed between runs, so a task that has stopped may still point at a part.
         */
        if (status_of(task, turn) == LAM_PART_IDLE && info->status != LAM_PART_BARRED &&
            info->status != LAM_PART_PLAIN) {
            info->status = LAM_PART_IDLE;
            info->seconds = 0;
        }
    }
    return true;
}

const lam_expression *lam_decider_link_condition(const lam_decider *decider, uint32_t link) {
    for (const link_condition *at = decider ? decider->conditions : NULL; at; at = at->next) {
        if (at->link == link) {
            return at->condition;
        }
    }
    return NULL;
}

bool lam_decider_next_state(const lam_decider *decider, uint32_t part, uint32_t *cursor,
                            lam_field *field) {
    while (decider && cursor && field && *cursor < decider->state.field_count) {
        const uint32_t index = (*cursor)++;
        const char *name = strchr(decider->fields[index].name, '.');
        if (decider->field_parts[index] == part && name && strcmp(name + 1, RUNNING_FLAG) != 0) {
            *field = decider->fields[index];
            field->name = name + 1;
            return true;
        }
    }
    return false;
}

const char *lam_part_status_text(lam_part_status status) {
    static const char *const texts[] = {
        [LAM_PART_PLAIN] = "",          [LAM_PART_IDLE] = "idle",
        [LAM_PART_RUNNING] = "running", [LAM_PART_PAUSED] = "waiting",
        [LAM_PART_BARRED] = "barred",   [LAM_PART_SUCCEEDED] = "succeeded",
        [LAM_PART_FAILED] = "failed",
    };
    return (uint32_t)status < LAM_COUNT(texts) ? texts[status] : "unknown status";
}

static void say_nothing(lam_turn *turn, const void *plan, const void *item, lam_part_info *info) {
    (void)turn;
    (void)plan;
    (void)item;
    info->status = info->is_task ? info->status : LAM_PART_PLAIN;
}

void lam_compiler_probe(lam_compiler *compiler, lam_part_probe *probe, const void *item) {
    const uint32_t part = compiler->refused == 0 ? current_part(compiler)->number : 0;
    if (part > 0) {
        compiler->decider->details[part - 1].probe = probe ? probe : say_nothing;
        compiler->decider->details[part - 1].item = item;
    }
}

void lam_compiler_link_condition(lam_compiler *compiler, const lam_expression *condition) {
    lam_decider *decider = compiler->decider;
    link_condition *added = condition && decider->chart.link_count > 0
                                ? lam_compiler_allocate(compiler, 1, sizeof *added)
                                : NULL;
    if (added) {
        *added = (link_condition){decider->chart.link_count - 1, condition, decider->conditions};
        decider->conditions = added;
    }
}

void lam_part_note(lam_part_info *info, const char *format, ...) {
    size_t used = strlen(info->note);
    if (used > 0) {
        lam_format(info->note + used, sizeof info->note - used, ", ");
        used = strlen(info->note);
    }
    va_list values;
    va_start(values, format);
    lam_format_list(info->note + used, sizeof info->note - used, format, values);
    va_end(values);
}
