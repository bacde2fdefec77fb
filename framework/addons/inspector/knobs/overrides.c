/* Override files. */
#include "../words/letters.h"
#include "bank.h"

#include "../panel/ui.h"

#include <lamina/base/number.h>

#include <string.h>

/* ---- Writing ---- */

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

/* Whether every version of YAML takes it for a text as it stands. */
static bool is_plain(const char *text) {
    static const char *const meant[] = {"y",   "n",    "yes",   "no",  "on",
                                        "off", "true", "false", "null"};
    const size_t size = strlen(text);
    for (uint32_t i = 0; i < LAM_COUNT(meant); i++) {
        if (size == strlen(meant[i]) && lami_text_has(text, meant[i], size)) {
            return false;
        }
    }
    return strspn(text, LETTERS) > 0 && strspn(text, LETTERS "0123456789.") == size;
}

static void write_name(lam_writer *text, const char *name) {
    if (is_plain(name)) {
        lam_write_text(text, "%s", name);
        return;
    }
    lam_write_text(text, "\"");
    for (size_t size = 0; *name; name += size) {
        size = lami_letter_size(name);
        uint32_t code = 0;
        code = lami_letter_read(name, &code) > 0 ? code : 0xFFFD;
        const bool is_unseen = code < ' ' || (code >= 0x7F && code <= 0xA0) ||
                               (code >= 0x2000 && code <= 0x206F) ||
                               (code >= 0xFEFF && code <= 0xFFFF);
        if (is_unseen) {
            lam_write_text(text, "\\u%04x", (unsigned)code);
        } else {
            lam_write_text(text, "%s%.*s", code == '"' || code == '\\' ? "\\" : "", (int)size,
                           name);
        }
    }
    lam_write_text(text, "\"");
}

static void write_value(lam_writer *text, const lami_knob *knob) {
    const lam_word word = lami_knob_write(&knob->def, lami_knob_value(knob));
    const size_t lead = strcspn(word.text, ".e");
    if (knob->def.kind == LAM_KNOB_CHOICE) {
        write_name(text, word.text);
    } else if (knob->def.type != LAM_BOOL && word.text[lead] == 'e') {
        /* To YAML 1.1, an exponent with no point makes a text. */
        lam_write_text(text, "%.*s.0%s", (int)lead, word.text, word.text + lead);
    } else {
        lam_write_text(text, "%s", word.text);
    }
}

lam_status lam_knobs_save(lam_knobs *knobs, lam_writer *text) {
    lam_write_text(text, "# Tuning values that differ from the game's own.\n");
    const size_t begun = text->size;
    for (uint32_t i = 0; i < knobs->count; i++) {
        if (lami_knob_differs(&knobs->items[i])) {
            write_name(text, knobs->items[i].def.name);
            lam_write_text(text, ": ");
            write_value(text, &knobs->items[i]);
            lam_write_text(text, "\n");
        }
    }
    lam_write_text(text, "%s", text->size == begun ? "{}\n" : "");
    return text->failed
               ? lam_error_set(&knobs->error, LAM_NO_MEMORY, "out of memory for an override file")
               : LAM_OK;
}

/* ---- Reading ---- */

typedef struct wish {
    const lam_value *given;
    double value;
} wish;

typedef struct reading {
    lam_knobs *knobs;
    lam_draft *draft;
    wish *wishes; /* one for each knob */
} reading;

static void read_value(const reading *self, const char *name, const lam_value *item) {
    lam_hint hint = {name};
    const lami_knob *knob = lami_knob_find(self->knobs, name, &hint);
    if (!knob || !lami_knob_is_setting(knob)) {
        lam_draft_fault_at(self->draft, item->key_place, LAM_NOT_FOUND,
                           "there is no tuning value '%s'%s", name, lam_hint_text(&hint));
        return;
    }
    wish *wanted = &self->wishes[knob - self->knobs->items];
    lam_error error;
    if (wanted->given) {
        lam_draft_fault_at(self->draft, item->key_place, LAM_INVALID,
                           "'%s' was given already, on line %u", name,
                           (unsigned)wanted->given->key_place.line);
    } else if (item->kind != LAM_VALUE_SCALAR) {
        lam_draft_fault_at(self->draft, item->key_place, LAM_INVALID,
                           "'%s' needs a single value, but has %s", name,
                           lam_value_kind_text(item->kind));
    } else if (lami_knob_read(&knob->def, item->text, false, &wanted->value, &error) != LAM_OK) {
        lam_draft_fault_at(self->draft, item->place, error.status, "%s", error.message);
    }
    wanted->given = item;
}

static void read_map(const reading *self, const char *group, const lam_value *map) {
    for (const lam_value *item = map->items; item != map->items + map->count; item++) {
        lam_word name;
        lam_format(name.text, sizeof name.text, "%s%s%s", group, *group ? "." : "", item->key);
        if (item->kind != LAM_VALUE_MAP) {
            read_value(self, name.text, item);
        } else if (item->count > 0) {
            read_map(self, name.text, item);
        }
    }
}

bool lam_knobs_load(lam_knobs *knobs, lam_draft *draft, const lam_value *file) {
    const uint32_t failures = draft->failures;
    const reading self = {knobs, draft, lam_draft_allocate(draft, knobs->count, sizeof(wish))};
    if (!file || !self.wishes) {
        return false;
    }
    if (file->kind != LAM_VALUE_MAP && file->kind != LAM_VALUE_NOTHING) {
        lam_draft_fault_at(draft, file->place, LAM_INVALID,
                           "an override file has a line 'name: value' for each value, but this "
                           "is %s",
                           lam_value_kind_text(file->kind));
    } else if (file->count > 0) {
        read_map(&self, "", file);
    }
    const bool is_sound = draft->failures == failures;
    for (uint32_t i = 0; is_sound && i < knobs->count; i++) {
        const wish *wanted = &self.wishes[i];
        if (wanted->given &&
            lam_knobs_set(knobs, knobs->items[i].def.name, wanted->value) != LAM_OK) {
            lam_draft_fault_at(draft, wanted->given->place, knobs->error.status, "%s",
                               knobs->error.message);
        }
    }
    return draft->failures == failures;
}
