/* A game's tables and forms as YAML, and the scalars that a names file is made of. */
#include "export.h"

#include <lamina/base/number.h>

#include <math.h>
#include <string.h>

/* ---- Scalars ---- */

static bool is_plain(const char *words) {
    const char *at = words;
    while (lami_is_digit(*at) || lami_is_one_of(*at, "._") || (*at >= 'a' && *at <= 'z')) {
        at++;
    }
    return *at == '\0' && at > words && *words != '.' && strcmp(words, "null") != 0;
}

void lami_write_scalar(lam_writer *text, const char *words) {
    if (is_plain(words)) {
        lam_write_text(text, "%s", words);
        return;
    }
    lam_write_text(text, "\"");
    for (const unsigned char *at = (const unsigned char *)words; *at; at++) {
        if (*at < ' ' || *at == 0x7F) {
            lam_write_text(text, "\\x%02X", *at);
        } else {
            lam_write_text(text, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
        }
    }
    lam_write_text(text, "\"");
}

void lami_write_labelled(lam_writer *text, const char *label, const char *words) {
    lam_write_text(text, "%s", label);
    lami_write_scalar(text, words);
}

void lami_write_number(lam_writer *text, const char *label, float number) {
    /* The shortest decimal for the largest float lies past it, where no setting reaches. */
    if (fabsf(number) >= FLT_MAX) {
        lam_write_text(text, "%s%s3.4028234e38", label, number < 0 ? "-" : "");
    } else {
        lam_write_text(text, "%s%s", label, lami_decimal_of((double)number, true).text);
    }
}

void lami_write_words(lam_writer *text, const char *label, const char *words, uint64_t bits) {
    lam_write_text(text, "%s[", label);
    const char *between = "";
    const bool takes_all = bits == UINT64_MAX;
    for (lam_word word; lam_word_next(&words, &word); bits >>= 1) {
        if (takes_all || bits & 1U) {
            lami_write_labelled(text, between, word.text);
            between = ", ";
        }
    }
    lam_write_text(text, "]");
}

void lami_write_typed(lam_writer *text, const char *name, const char *type, uint32_t count) {
    /* `name: float` beside `count: float` would be taken for one item that lacks its list. */
    const bool in_full = count > 1 || strcmp(name, "name") == 0;
    lami_write_scalar(text, name);
    lami_write_labelled(text, in_full ? ": {type: " : ": ", type);
    if (count > 1) {
        lam_write_text(text, ", count: %u", (unsigned)count);
    }
    lam_write_text(text, "%s", in_full ? "}" : "");
}

/* ---- Naming ---- */

typedef struct lami_shape {
    const char *name;
    const lam_form *form; /* NULL for a table, whose address may not last */
    const char *fields;   /* a table's, as written */
    const char *stem;
    struct lami_shape *earlier;
} shape;

static bool is_taken(const lami_shapes *shapes, const char *name, bool is_form) {
    for (const shape *known = shapes->written; known; known = known->earlier) {
        if ((known->form != NULL) == is_form && strcmp(known->name, name) == 0) {
            return true;
        }
    }
    const char *reserved = LAMI_TASK_FORM;
    for (uint32_t i = 0; !is_form && lami_known_table(i, &reserved); i++) {
        if (strcmp(reserved, name) == 0) {
            return true;
        }
    }
    return is_form && strcmp(reserved, name) == 0;
}

/* "'patrol'" as `patrol`, and "a wave" as `a_wave`. */
static lam_word stem_of(const char *title) {
    lam_word stem = {""};
    size_t length = 0;
    for (const char *at = title ? title : ""; *at && length < LAM_NAME_LENGTH / 2; at++) {
        const bool is_kept =
            (unsigned char)*at < 0x80 && (lam_name_letter(at) || lami_is_digit(*at));
        if (is_kept || (*at == ' ' && length > 0)) {
            stem.text[length++] = (char)(is_kept ? *at : '_');
        }
    }
    return length > 0 ? stem : (lam_word){"unnamed"};
}

static const char *copy_text(lam_draft *draft, const char *text) {
    const char *copy = lam_draft_copy(draft, text, strlen(text));
    return copy ? copy : "";
}

static const char *add_shape(lami_shapes *shapes, const char *title, const lam_form *form,
                             const char *fields) {
    const lam_word stem = stem_of(title);
    lam_word name = stem;
    for (unsigned number = 2; is_taken(shapes, name.text, form != NULL); number++) {
        lam_format(name.text, sizeof name.text, "%s_%u", stem.text, number);
    }
    shape *added = lam_draft_allocate(shapes->draft, 1, sizeof *added);
    if (!added) {
        return "";
    }
    *added = (shape){copy_text(shapes->draft, name.text), form, copy_text(shapes->draft, fields),
                     copy_text(shapes->draft, stem.text), shapes->written};
    shapes->written = added;
    return added->name;
}

static const char *text_of(lami_shapes *shapes, const lam_writer *text) {
    if (text->failed) {
        lami_draft_starve(shapes->draft);
    }
    return text->failed || text->size == 0 ? "" : (const char *)text->bytes;
}

/* ---- Tables. Each comes after those within it ---- */

const char *lami_shapes_table(lami_shapes *shapes, const lam_table *table) {
    const char *name = NULL;
    for (uint32_t i = 0; lami_known_table(i, &name); i++) {
        if (lam_table_same(lami_known_table(i, &name), table)) {
            return name;
        }
    }
    lam_writer fields = {shapes->types.allocator};
    for (uint32_t i = 0; i < table->field_count; i++) {
        const lam_field *field = &table->fields[i];
        const char *type = field->type == LAM_STRUCT ? lami_shapes_table(shapes, field->table)
                                                     : lam_type_text(field->type);
        lam_write_text(&fields, "      ");
        lami_write_typed(&fields, field->name, type, lam_field_count(field));
        lam_write_text(&fields, "\n");
    }
    const char *text = text_of(shapes, &fields);
    const lam_word stem = stem_of(table->name);
    const shape *known = shapes->written;
    while (known && (known->form || strcmp(known->fields, text) != 0 ||
                     strcmp(known->stem, stem.text) != 0)) {
        known = known->earlier;
    }
    name = known ? known->name : add_shape(shapes, table->name, NULL, text);
    if (!known) {
        lami_write_labelled(&shapes->types, "  ", name);
        lam_write_text(&shapes->types, ":\n    fields:\n%s", text);
    }
    lam_writer_release(&fields);
    return name;
}

/* ---- Forms, which may lead to themselves ---- */

static void write_setting(lami_shapes *shapes, lam_writer *text, const lam_setting *setting) {
    const char *kinds = LAMI_SETTING_KINDS;
    lam_word kind = {""};
    for (uint32_t i = 0; i <= (uint32_t)setting->kind; i++) {
        lam_word_next(&kinds, &kind);
    }
    lami_write_labelled(text, "      ", setting->key);
    lam_write_text(text, ": {kind: %s", kind.text);
    if (setting->kind == LAM_SET_STRUCT) {
        lami_write_labelled(text, ", form: ", lami_shapes_form(shapes, lam_setting_form(setting)));
    }
    if (setting->least != 0) {
        lami_write_number(text, ", least: ", setting->least);
    }
    if (setting->most != 0) {
        lami_write_number(text, ", most: ", setting->most);
    }
    if (setting->choices) {
        lami_write_words(text, ", choices: ", setting->choices, UINT64_MAX);
    }
    lam_write_text(text, "%s%s%s%s}\n", setting->shape == LAM_HELD_AS_LIST ? ", list: true" : "",
                   setting->required ? ", required: true" : "",
                   setting->has_default ? ", has_default: true" : "",
                   setting->takes_truth ? ", takes_truth: true" : "");
}

static void write_settings(lami_shapes *shapes, lam_writer *text, const lam_form *form) {
    for (uint32_t i = 0; i < form->setting_count; i++) {
        const lam_setting *setting = &form->settings[i];
        if (setting->shape == LAM_HELD_INLINE) {
            write_settings(shapes, text, lam_setting_form(setting));
        } else {
            write_setting(shapes, text, setting);
        }
    }
}

const char *lami_shapes_form(lami_shapes *shapes, const lam_form *form) {
    if (form == lam_task_form() || shapes->draft->out_of_memory) {
        return LAMI_TASK_FORM;
    }
    for (const shape *known = shapes->written; known; known = known->earlier) {
        if (known->form == form) {
            return known->name;
        }
    }
    const char *name = add_shape(shapes, form->name, form, "");
    lam_writer settings = {shapes->forms.allocator};
    write_settings(shapes, &settings, form);

    lam_writer *text = &shapes->forms;
    lami_write_labelled(text, "  ", name);
    lami_write_labelled(text, ":\n    title: ", form->name ? form->name : name);
    if (form->main) {
        lami_write_labelled(text, "\n    main: ", form->main);
    }
    if (form->key) {
        lami_write_labelled(text, "\n    key: ", form->key);
    }
    lam_write_text(text, "%s\n%s%s", form->read ? "\n    open: true" : "",
                   settings.size > 0 ? "    settings:\n" : "", text_of(shapes, &settings));
    lam_writer_release(&settings);
    return name;
}
