/* Compiling a decider's parts: tasks, their state, and the chart. */
#include "decider.h"

#include <lamina/base/number.h>

#include <string.h>

enum {
    WIDEST_FIELD = 8,
    MOST_LINKS = 4 * LAM_MAX_DECIDER_PARTS,
    MOST_FIELDS = 2 * LAM_MAX_DECIDER_PARTS,
};

static uint64_t fold_text(uint64_t hash, const char *text) {
    return lam_hash_bytes(hash, text ? text : "", text ? strlen(text) + 1 : 1);
}

lam_arena *lam_compiler_arena(const lam_compiler *compiler) {
    return &compiler->decider->arena;
}

void lami_compiler_out_of_memory(lam_compiler *compiler) {
    compiler->draft->out_of_memory = true;
    compiler->draft->failures++;
}

void *lam_compiler_allocate(lam_compiler *compiler, size_t count, size_t size) {
    void *block = lam_arena_allocate(lam_compiler_arena(compiler), count, size);
    if (!block) {
        lami_compiler_out_of_memory(compiler);
    }
    return block;
}

const char *lam_compiler_text(lam_compiler *compiler, const char *text) {
    const char *copy = text && *text ? lam_arena_copy_text(lam_compiler_arena(compiler), text) : "";
    if (!copy) {
        lami_compiler_out_of_memory(compiler);
    }
    return copy ? copy : "";
}

static bool make_room(lam_compiler *compiler, void *array, uint32_t *capacity, uint32_t count,
                      size_t size) {
    if (!lam_reserve(&compiler->decider->arena.allocator, array, capacity, count + 1, size)) {
        lami_compiler_out_of_memory(compiler);
        return false;
    }
    return true;
}

static void exhaust(lam_compiler *compiler, const void *about, const char *what, int most) {
    if (!compiler->exhausted) {
        lam_compiler_fault(compiler, about, LAM_LIMIT, "it passes the limit of %d %s", most, what);
    }
    compiler->exhausted = true;
}

static bool has_room_for_part(lam_compiler *compiler, const void *about) {
    lam_decider *decider = compiler->decider;
    const uint32_t count = decider->chart.part_count;
    if (compiler->depth == LAM_TASK_DEPTH) {
        exhaust(compiler, about, "parts within each other; does it contain itself?",
                LAM_TASK_DEPTH);
    } else if (count == LAM_MAX_DECIDER_PARTS) {
        exhaust(compiler, about, "parts", LAM_MAX_DECIDER_PARTS);
    }
    return !compiler->exhausted && compiler->refused == 0 &&
           make_room(compiler, &decider->parts, &decider->part_capacity, count,
                     sizeof *decider->parts) &&
           make_room(compiler, &decider->details, &decider->detail_capacity, count,
                     sizeof *decider->details);
}

uint32_t lam_compiler_enter(lam_compiler *compiler, const char *kind, const char *name,
                            const void *about) {
    if (!has_room_for_part(compiler, about)) {
        compiler->refused++;
        return 0;
    }
    lam_decider *decider = compiler->decider;
    open_part *parent = current_part(compiler);
    const uint64_t identity = fold_text(fold_text(parent->label, kind), name);
    uint32_t namesakes = 0;
    for (uint32_t at = parent->last_child; at != 0; at = decider->details[at - 1].previous) {
        namesakes += decider->details[at - 1].identity == identity;
    }
    const uint64_t label = lam_hash_uint64(identity, namesakes);
    const uint32_t index = decider->chart.part_count++;
    decider->parts[index] = (lam_chart_part){lam_compiler_text(compiler, kind),
                                             lam_compiler_text(compiler, name), "", parent->number};
    decider->details[index] =
        (part_detail){NULL, identity, label, parent->last_child, parent->task_depth};
    parent->last_child = index + 1;
    compiler->open[++compiler->depth] =
        (open_part){index + 1, 0, parent->task_depth, label, about ? about : parent->about};
    return index + 1;
}

void lam_compiler_leave(lam_compiler *compiler) {
    if (compiler->refused > 0) {
        compiler->refused--;
    } else if (compiler->depth > 0) {
        const open_part *part = &compiler->open[compiler->depth--];
        compiler->decider->details[part->number - 1].label = part->label;
    }
}

void lam_compiler_shape(lam_compiler *compiler, const char *text) {
    current_part(compiler)->label = fold_text(current_part(compiler)->label, text);
}

uint32_t lam_compiler_identity(const lam_compiler *compiler) {
    return (uint32_t)compiler->open[compiler->depth].label;
}

static lam_chart_part *charted_part(lam_compiler *compiler) {
    const uint32_t number = compiler->refused == 0 ? current_part(compiler)->number : 0;
    return number > 0 ? &compiler->decider->parts[number - 1] : NULL;
}

void lam_compiler_caption(lam_compiler *compiler, const char *format, ...) {
    lam_error words;
    va_list values;
    va_start(values, format);
    lam_error_set_list(&words, LAM_OK, format, values);
    va_end(values);
    lam_chart_part *part = charted_part(compiler);
    if (part && *part->caption) {
        lam_error_set(&words, LAM_OK, "%s, %s", part->caption, words.message);
    }
    if (part) {
        part->caption = lam_compiler_text(compiler, words.message);
    }
}

void lam_compiler_enclose(lam_compiler *compiler) {
    lam_chart_part *part = charted_part(compiler);
    if (part) {
        part->encloses = true;
    }
}

void lam_compiler_link(lam_compiler *compiler, uint32_t from, uint32_t to, const char *format,
                       ...) {
    lam_decider *decider = compiler->decider;
    lam_chart *chart = &decider->chart;
    if (from - 1 >= chart->part_count || to - 1 >= chart->part_count ||
        chart->link_count == MOST_LINKS ||
        !make_room(compiler, &decider->links, &decider->link_capacity, chart->link_count,
                   sizeof *decider->links)) {
        return;
    }
    lam_error words;
    va_list values;
    va_start(values, format);
    lam_error_set_list(&words, LAM_OK, format, values);
    va_end(values);
    decider->links[chart->link_count++] =
        (lam_chart_link){from, to, lam_compiler_text(compiler, words.message)};
}

/* Finds a place in the state, in padding where there is some that fits. */
static uint32_t place_state(lam_compiler *compiler, uint32_t size, uint32_t item_size) {
    const uint32_t sizes = item_size | WIDEST_FIELD;
    const uint32_t alignment = sizes & (~sizes + 1);
    compiler->alignment = alignment > compiler->alignment ? alignment : compiler->alignment;
    const uint32_t in_gap = (compiler->gap_begin + alignment - 1) / alignment * alignment;
    if (in_gap + size <= compiler->gap_end) {
        compiler->gap_begin = in_gap + size;
        return in_gap;
    }
    lam_table *state = &compiler->decider->state;
    const uint32_t offset = (state->size + alignment - 1) / alignment * alignment;
    if (offset > state->size) {
        compiler->gap_begin = state->size;
        compiler->gap_end = offset;
    }
    state->size = offset + size;
    return offset;
}

uint32_t lam_compiler_state(lam_compiler *compiler, const char *name, const lam_table *table,
                            uint32_t count) {
    lam_decider *decider = compiler->decider;
    lam_table *state = &decider->state;
    lam_error error = {LAM_INVALID, "it has no table"};
    if (!table || lam_table_check(table, &error) != LAM_OK) {
        lam_compiler_fault(compiler, NULL, error.status, "state '%s': %s", name, error.message);
        return 0;
    }
    const uint64_t size = (uint64_t)table->size * count;
    if (state->size + size > LAM_MAX_DECIDER_BYTES || state->field_count == MOST_FIELDS) {
        exhaust(compiler, NULL, "bytes of state for each agent", LAM_MAX_DECIDER_BYTES);
    }
    if (size == 0 || compiler->exhausted ||
        !make_room(compiler, &decider->fields, &decider->field_capacity, state->field_count,
                   sizeof *decider->fields) ||
        !make_room(compiler, &decider->field_parts, &decider->field_part_capacity,
                   state->field_count, sizeof *decider->field_parts)) {
        return 0;
    }
    char label[LAM_NAME_LENGTH + 1];
    lam_format(label, sizeof label, "%016llx.%.100s",
               (unsigned long long)fold_text(current_part(compiler)->label, name), name);
    lam_field field = {lam_compiler_text(compiler, label), LAM_STRUCT,
                       place_state(compiler, (uint32_t)size, table->size), (uint32_t)size, table};
    if (table->field_count == 1 && table == lam_type_table(table->fields[0].type)) {
        field.type = table->fields[0].type;
        field.table = NULL;
    }
    decider->field_parts[state->field_count] = current_part(compiler)->number;
    decider->fields[state->field_count++] = field;
    return field.offset;
}

const lam_task_kind *lam_compiler_kind(const lam_compiler *compiler) {
    uint32_t depth = compiler->depth;
    while (depth > 0 && !compiler->open[depth].kind) {
        depth--;
    }
    return compiler->open[depth].kind;
}

/* A registered kind is a copy, so kinds are told by their `update`. */
void *lam_compiler_outer(const lam_compiler *compiler, const lam_task_kind *kind) {
    bool is_own = true;
    for (uint32_t depth = compiler->depth; depth > 0; depth--) {
        const open_part *part = &compiler->open[depth];
        if (part->kind && part->kind->update == kind->update && !is_own) {
            return part->plan;
        }
        is_own = is_own && !part->kind;
    }
    return NULL;
}

static bool resolve_name(lam_compiler *compiler, lam_task_def *def) {
    const lam_decider_host *host = compiler->def->host;
    def->name = lam_compiler_resolve(compiler, def->name);
    lam_hint hint = {def->name};
    if (host && host->task && host->task(compiler, def, &hint)) {
        return true;
    }
    def->kind = lami_task_kind_find(compiler->draft, def->name, &hint);
    if (!def->kind &&
        lam_draft_unknown(compiler->draft, lam_draft_place(compiler->draft, def->name), &hint,
                          "there is no task '%s'", def->name)) {
        lam_compiler_enter(compiler, def->name, NULL, def->name);
        lam_compiler_leave(compiler);
    }
    return def->kind != NULL;
}

static void compile_kind(lam_compiler *compiler, const lam_task_def *def, lam_task *task) {
    const lam_task_kind *kind = def->kind;
    open_part *part = current_part(compiler);
    part->kind = kind;
    part->task_depth++;
    part->plan = lam_compiler_allocate(compiler, 1, kind->plan_size);
    const bool needs_zeros = !def->settings && kind->form;
    const void *settings =
        needs_zeros ? lam_draft_allocate(compiler->draft, 1, kind->form->size) : def->settings;
    if (!kind->update) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID, "this kind of task has no `update`");
    } else if (kind->compile && part->plan && (settings || !needs_zeros)) {
        kind->compile(compiler, settings, part->plan);
    }
    *task = (lam_task){kind->update, part->plan};
    if (kind->start || kind->stop) {
        task->kind = kind;
        task->running = lam_compiler_state(compiler, RUNNING_FLAG, lam_type_table(LAM_BOOL), 1);
    }
    compiler->decider->serial |= kind->serial;
}

const lam_task *lam_compiler_task(lam_compiler *compiler, const lam_task_def *def) {
    if (!def || !lam_task_is_given(def)) {
        return NULL;
    }
    lam_task_def found = *def;
    if (def->kind && def->call) {
        lam_compiler_fault(compiler, def, LAM_INVALID, "give a task a kind or a call, not both");
        return NULL;
    }
    if (!def->kind && !def->call && !resolve_name(compiler, &found)) {
        return NULL;
    }
    const uint32_t number = found.call ? lam_compiler_enter(compiler, "call", found.name, def)
                                       : lam_compiler_enter(compiler, found.kind->name, NULL, def);
    lam_task *task = number > 0 ? lam_compiler_allocate(compiler, 1, sizeof *task) : NULL;
    if (task && found.call) {
        *task = (lam_task){found.call, found.settings};
    } else if (task) {
        compile_kind(compiler, &found, task);
        compiler->decider->details[number - 1].task = task;
    }
    lam_compiler_leave(compiler);
    return task;
}

const lam_task *lam_compiler_task_once(lam_compiler *compiler, const lam_task_def *def) {
    const bool before = compiler->once;
    compiler->once = true;
    const lam_task *task = lam_compiler_task(compiler, def);
    compiler->once = before;
    return task;
}

bool lam_compiler_is_once(const lam_compiler *compiler) {
    return compiler->once;
}
