#include "tape.h"

#include <stdlib.h>
#include <string.h>

/* A moment as it is saved. New controls follow it, and then any arrivals. */
typedef struct saved_moment {
    bool human;
    bool new_controls;
    uint16_t layers_off;
    uint64_t hash;
    bool has_arrivals;
} saved_moment;

static const lam_field saved_moment_fields[] = {
    LAM_FIELD(saved_moment, human, LAM_BOOL),
    LAM_FIELD(saved_moment, new_controls, LAM_BOOL),
    LAM_FIELD(saved_moment, layers_off, LAM_UINT16),
    LAM_FIELD(saved_moment, hash, LAM_UINT64),
    LAM_FIELD(saved_moment, has_arrivals, LAM_BOOL),
};
static const lam_table saved_moment_table = LAM_TABLE(saved_moment, saved_moment_fields);

bool shell_tape_add(shell_tape *tape, const shell_moment *moment) {
    if (!lam_reserve(NULL, &tape->moments, &tape->capacity, tape->count + 1, sizeof *moment)) {
        return false;
    }
    void *controls = tape->count > 0 ? tape->moments[tape->count - 1].controls : NULL;
    if (!controls || !lam_table_equal(tape->table, controls, moment->controls)) {
        controls = lam_arena_allocate(&tape->controls, 1, tape->table->size);
        if (!controls) {
            return false;
        }
        memcpy(controls, moment->controls, tape->table->size);
    }
    void *arrivals = NULL;
    if (moment->arrival_size > 0) {
        arrivals = lam_arena_allocate(&tape->arrivals, moment->arrival_size, 1);
        if (!arrivals) {
            return false;
        }
        memcpy(arrivals, moment->arrivals, moment->arrival_size);
    }
    tape->moments[tape->count] = *moment;
    tape->moments[tape->count].arrivals = arrivals;
    tape->moments[tape->count++].controls = controls;
    return true;
}

void shell_tape_save(const shell_tape *tape, uint32_t first, lam_archive *archive) {
    lam_archive_number(archive, tape->start + first);
    lam_archive_count(archive, tape->count - first, UINT32_MAX);
    for (uint32_t i = first; i < tape->count; i++) {
        const shell_moment *moment = &tape->moments[i];
        saved_moment saved = {moment->human, i == first || moment->controls != moment[-1].controls,
                              (uint16_t)moment->layers_off, moment->hash, moment->arrival_size > 0};
        lam_archive_values(archive, &saved_moment_table, &saved, 1);
        if (saved.new_controls) {
            lam_archive_values(archive, tape->table, moment->controls, 1);
        }
        if (saved.has_arrivals) {
            lam_archive_count(archive, moment->arrival_size, UINT32_MAX);
            lam_archive_values(archive, lam_type_table(LAM_UINT8), moment->arrivals,
                               moment->arrival_size);
        }
    }
}

void shell_tape_load(shell_tape *tape, lam_archive *archive) {
    const uint64_t start = lam_archive_number(archive, 0);
    const uint32_t count = lam_archive_count(archive, 0, UINT32_MAX);
    if (tape->count == 0) {
        tape->start = (uint32_t)start;
    }
    if (start != (uint64_t)tape->start + tape->count || start + count > UINT32_MAX) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the ticks after %u are missing or out of order",
                         tape->start + tape->count);
    }
    void *controls = calloc(1, tape->table->size);
    lam_writer arrivals = {0};
    bool stored = controls != NULL;
    for (uint32_t i = 0; stored && i < count && lam_archive_is_ok(archive); i++) {
        saved_moment saved = {0};
        lam_archive_values(archive, &saved_moment_table, &saved, 1);
        if (saved.new_controls) {
            lam_archive_values(archive, tape->table, controls, 1);
        }
        const uint32_t size = saved.has_arrivals ? lam_archive_count(archive, 0, UINT32_MAX) : 0;
        arrivals.size = 0;
        if (size > 0 && lam_write_space(&arrivals, size)) {
            lam_archive_values(archive, lam_type_table(LAM_UINT8), arrivals.bytes, size);
        }
        stored = !arrivals.failed &&
                 shell_tape_add(tape, &(shell_moment){saved.human, saved.layers_off, controls,
                                                      saved.hash, arrivals.bytes, size});
    }
    if (!stored) {
        lam_archive_fail(archive, LAM_NO_MEMORY, "out of memory for its ticks");
    }
    free(controls);
    lam_writer_release(&arrivals);
}

void shell_tape_restart(shell_tape *tape, uint32_t start) {
    lam_arena_release(&tape->controls);
    lam_arena_release(&tape->arrivals);
    tape->start = start;
    tape->count = 0;
}

void shell_tape_release(shell_tape *tape) {
    lam_arena_release(&tape->controls);
    lam_arena_release(&tape->arrivals);
    lam_release(NULL, tape->moments, tape->capacity, sizeof(shell_moment));
    *tape = (shell_tape){tape->table};
}
