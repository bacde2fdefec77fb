/* Faults while a decider compiles, and the checks that every kind of task needs. */
#include "decider.h"

#include <math.h>
#include <string.h>

/* Ticks are counted in 32 bits, and a timer's end must be too. */
static const float longest_ticks = 2e9f;

lam_draft *lam_compiler_draft(const lam_compiler *compiler) {
    return compiler->draft;
}

bool lam_compiler_is_ok(const lam_compiler *compiler) {
    return compiler->draft->failures == compiler->failures;
}

const lam_decider_host *lam_compiler_host(const lam_compiler *compiler) {
    return compiler->def->host;
}

const char *lam_compiler_where(lam_compiler *compiler) {
    /* The innermost parts say the most, and must leave room for the message. */
    const uint32_t shown = 4;
    lam_error *where = &compiler->where;
    const uint32_t first = compiler->depth > shown ? compiler->depth - shown + 1 : 1;
    lam_error_set(where, LAM_OK, "%s", first > 1 ? "..." : "");
    for (uint32_t depth = first; depth <= compiler->depth; depth++) {
        const lam_chart_part *part = &compiler->decider->parts[compiler->open[depth].number - 1];
        const bool named = *part->name != '\0';
        lam_error_set(where, LAM_OK, "%s%s%s%s%s%s", where->message, *where->message ? ", " : "",
                      part->kind, named ? " '" : "", part->name, named ? "'" : "");
    }
    return where->message;
}

void lam_compiler_fault(lam_compiler *compiler, const void *about, lam_status status,
                        const char *format, ...) {
    lam_error fault;
    va_list values;
    va_start(values, format);
    lam_error_set_list(&fault, status, format, values);
    va_end(values);
    lam_place place = lam_draft_place(compiler->draft, about);
    for (uint32_t depth = compiler->depth + 1; !place.file && place.line == 0 && depth-- > 0;) {
        place = lam_draft_place(compiler->draft, compiler->open[depth].about);
    }
    const char *where = place.line > 0 ? "" : lam_compiler_where(compiler);
    lam_draft_fault_at(compiler->draft, place, status, "%s%s%s", where, *where ? ": " : "",
                       fault.message);
}

float lam_compiler_number(lam_compiler *compiler, const char *setting, const float *value,
                          float least, float most) {
    if (*value >= least && *value <= most) {
        return *value;
    }
    if (*value < least && most >= 1e9f) {
        lam_compiler_fault(compiler, value, LAM_INVALID, "'%s' is %g, but must be at least %g",
                           setting, (double)*value, (double)least);
    } else {
        lam_compiler_fault(compiler, value, LAM_INVALID, "'%s' is %g, but must be from %g to %g",
                           setting, (double)*value, (double)least, (double)most);
    }
    return least;
}

float lam_compiler_tick_seconds(const lam_compiler *compiler) {
    return 1 / compiler->tick_rate;
}

uint32_t lam_ticks_in(float seconds, float tick_seconds) {
    if (!(seconds > 0)) {
        return 0;
    }
    const float ticks = roundf(seconds / tick_seconds);
    return ticks < 1 ? 1 : (uint32_t)(ticks < longest_ticks ? ticks : longest_ticks);
}

uint32_t lam_compiler_ticks(lam_compiler *compiler, const char *setting, const float *seconds) {
    return lam_ticks_in(lam_compiler_number(compiler, setting, seconds, 0, 1e9f),
                        lam_compiler_tick_seconds(compiler));
}

bool lam_compiler_list(lam_compiler *compiler, const char *setting, const void *items,
                       uint32_t count, uint32_t most) {
    lam_error error;
    if (lam_list_check(setting, items, count, most, &error) != LAM_OK) {
        /* A file has no counts, so the setting's name would mean nothing to its author. */
        if (count > most && lam_draft_place(compiler->draft, items).line > 0) {
            lam_error_set(&error, error.status, "this list has %u items, but the most is %u", count,
                          most);
        }
        lam_compiler_fault(compiler, items, error.status, "%s", error.message);
        return false;
    }
    return true;
}

static const char *name_at(const void *items, uint32_t index, size_t size) {
    const char *name = NULL;
    memcpy(&name, (const uint8_t *)items + index * size, sizeof name);
    return name;
}

bool lam_compiler_unique(lam_compiler *compiler, const char *noun, const void *items,
                         uint32_t count, size_t size) {
    const uint32_t failures = compiler->draft->failures;
    lam_names seen = {compiler->decider->arena.allocator};
    for (uint32_t i = 0; i < count; i++) {
        const char *name = name_at(items, i, size);
        lam_error error;
        if (!name || !*name) {
            lam_compiler_fault(compiler, (const uint8_t *)items + i * size, LAM_INVALID,
                               "%s %u has no name", noun, i + 1);
        } else if (lam_names_find(&seen, name, NULL)) {
            lam_compiler_fault(compiler, name, LAM_INVALID,
                               "another %s is named '%s' too; rename one", noun, name);
        } else if (!lam_names_add(&seen, name, i, &error)) {
            lam_compiler_fault(compiler, name, error.status, "%s", error.message);
        }
    }
    lam_names_release(&seen);
    return compiler->draft->failures == failures;
}

uint32_t lam_compiler_index(lam_compiler *compiler, const char *noun, const char *name,
                            const void *items, uint32_t count, size_t size) {
    for (uint32_t i = 0; name && i < count; i++) {
        const char *known = name_at(items, i, size);
        if (known && strcmp(known, name) == 0) {
            return i;
        }
    }
    lam_hint hint = {name};
    for (uint32_t i = 0; i < count; i++) {
        lam_hint_offer(&hint, name_at(items, i, size));
    }
    lam_compiler_fault(compiler, name, LAM_NOT_FOUND, "there is no %s '%s'%s", noun,
                       name ? name : "", lam_hint_text(&hint));
    return count;
}
