/* Gathering a draft's faults, and writing them out. */
#include "setting.h"

#include <lamina/base/number.h>

#include <string.h>

/* Warnings and names on trust have a share of their own, so they never crowd out a failure. */
enum {
    FAULT_CAPACITY = 2 * LAM_MAX_FAULTS
};

static bool is_failure(lam_status status) {
    return status != LAM_OK && status != LAM_SUSPECT;
}

static int compare_places(lam_place first, lam_place second) {
    const int files = strcmp(first.file ? first.file : "", second.file ? second.file : "");
    if (files != 0) {
        return files;
    }
    if (first.line != second.line) {
        return first.line < second.line ? -1 : 1;
    }
    return (first.column > second.column) - (first.column < second.column);
}

static void record(lam_draft *draft, lam_place place, const lam_error *fault, bool lacks_key) {
    /* A repeat counts too, so that the count tells any caller whether its own work failed. */
    draft->failures += is_failure(fault->status);
    draft->out_of_memory |= fault->status == LAM_NO_MEMORY;
    uint32_t alike = 0;
    for (uint32_t i = 0; i < draft->fault_count; i++) {
        const lam_fault *known = &draft->faults[i];
        const bool is_here = compare_places(known->place, place) == 0;
        const bool follows = is_here && place.line > 0 && known->lacks_key && !lacks_key;
        if (follows ||
            ((fault->status == LAM_OK || is_here) && strcmp(known->message, fault->message) == 0)) {
            return;
        }
        alike += is_failure(known->status) == is_failure(fault->status);
    }
    if (!draft->faults) {
        draft->faults = lam_draft_allocate(draft, FAULT_CAPACITY, sizeof *draft->faults);
    }
    if (alike == LAM_MAX_FAULTS || !draft->faults) {
        return;
    }
    const char *message = lam_draft_copy(draft, fault->message, strlen(fault->message));
    place.file = place.file ? lam_draft_copy(draft, place.file, strlen(place.file)) : NULL;
    if (message) {
        draft->faults[draft->fault_count++] = (lam_fault){fault->status, place, message, lacks_key};
    }
}

void lam_draft_fault(lam_draft *draft, const void *about, lam_status status, const char *format,
                     ...) {
    lam_error fault;
    va_list values;
    va_start(values, format);
    lam_error_set_list(&fault, status, format, values);
    va_end(values);
    record(draft, lam_draft_place(draft, about), &fault, false);
}

void lam_draft_fault_at(lam_draft *draft, lam_place place, lam_status status, const char *format,
                        ...) {
    lam_error fault;
    va_list values;
    va_start(values, format);
    lam_error_set_list(&fault, status, format, values);
    va_end(values);
    record(draft, place, &fault, false);
}

void lami_report_missing_key(lam_draft *draft, lam_place place, const char *owner,
                             const char *key) {
    lam_error fault;
    lam_error_set(&fault, LAM_INVALID, "%s needs the key '%s'", owner, key);
    record(draft, place, &fault, true);
}

bool lam_draft_unknown(lam_draft *draft, lam_place place, const lam_hint *hint, const char *format,
                       ...) {
    const char *nearest = hint ? lam_hint_text(hint) : "";
    const bool trusted = draft->lenient && (!*nearest || lam_hint_is_loose(hint));
    lam_error fault;
    va_list values;
    va_start(values, format);
    lam_error_set_list(&fault, LAM_OK, format, values);
    va_end(values);
    lam_draft_fault_at(draft, place, trusted ? LAM_OK : LAM_NOT_FOUND, "%s%s", fault.message,
                       nearest);
    return trusted;
}

/* What follows the file's name: ":3:7: ". */
typedef struct place_text {
    char text[32];
} place_text;

static place_text text_of(lam_place place) {
    place_text made = {""};
    if (place.line > 0) {
        lam_format(made.text, sizeof made.text, "%s%u:%u: ", place.file ? ":" : "",
                   (unsigned)place.line, (unsigned)(place.column > 0 ? place.column : 1));
    } else if (place.file) {
        lam_format(made.text, sizeof made.text, ": ");
    }
    return made;
}

lam_status lam_draft_error(const lam_draft *draft, lam_error *error) {
    const lam_fault *first = NULL;
    uint32_t count = 0;
    for (uint32_t i = draft->fault_count; i-- > 0;) {
        if (is_failure(draft->faults[i].status)) {
            first = &draft->faults[i];
            count++;
        }
    }
    /* Other faults may be mere effects of a lack of memory. */
    if (draft->out_of_memory) {
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory for a definition");
    }
    if (!first) {
        return LAM_OK;
    }
    char more[48] = "";
    if (count > 1) {
        lam_format(more, sizeof more, " (and %u more fault%s)", (unsigned)count - 1,
                   count > 2 ? "s" : "");
    }
    return lam_error_set(error, first->status, "%s%s%s%s",
                         first->place.file ? first->place.file : "", text_of(first->place).text,
                         first->message, more);
}

/* Users' text is in it, and must not end the line or drive a terminal. */
static void write_tamed(lam_writer *text, const char *words) {
    for (; words && *words; words++) {
        lam_write_text(text, "%c", (unsigned char)*words < ' ' || *words == 0x7F ? ' ' : *words);
    }
}

void lam_draft_write_faults(const lam_draft *draft, lam_writer *text) {
    const lam_fault *sorted[FAULT_CAPACITY];
    uint32_t count = 0;
    uint32_t failures = 0;
    for (uint32_t i = 0; i < draft->fault_count; i++) {
        const lam_fault *fault = &draft->faults[i];
        if (fault->status == LAM_OK) {
            continue;
        }
        uint32_t at = count++;
        for (; at > 0 && compare_places(sorted[at - 1]->place, fault->place) > 0; at--) {
            sorted[at] = sorted[at - 1];
        }
        sorted[at] = fault;
        failures += is_failure(fault->status);
    }
    lam_write_text(text, "%s", draft->out_of_memory ? "out of memory for a definition\n" : "");
    for (uint32_t i = 0; i < count; i++) {
        write_tamed(text, sorted[i]->place.file);
        lam_write_text(text, "%s%s", text_of(sorted[i]->place).text,
                       sorted[i]->status == LAM_SUSPECT ? "warning: " : "");
        write_tamed(text, sorted[i]->message);
        lam_write_text(text, "\n");
    }
    if (failures == LAM_MAX_FAULTS) {
        lam_write_text(text, "there may be more faults: only the first %d are listed\n",
                       LAM_MAX_FAULTS);
    }
}
