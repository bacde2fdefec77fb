/* Faults found while an archetype compiles, and the places that they are given. */
#include "builder.h"

#include <lamina/base/number.h>

enum {
    MOST_PLACED_TRUSTS = 10 * LAM_MAX_FAULTS
};

static bool is_failure(lam_status status) {
    return status != LAM_OK && status != LAM_SUSPECT;
}

lam_draft *lam_builder_draft(const lam_builder *builder) {
    return builder->draft;
}

bool lam_builder_is_ok(const lam_builder *builder) {
    return !builder->stopped;
}

bool lami_builder_has_failed(const lam_builder *builder) {
    return builder->stopped || builder->draft->failures > 0;
}

void lam_builder_place(lam_builder *builder, const char *kind, const char *name) {
    builder->part_name = kind ? name : NULL;
    lam_format(builder->part, sizeof builder->part, "%s%s%s%s", kind ? kind : "",
               kind && name ? " '" : "", kind && name ? name : "", kind && name ? "'" : "");
}

const char *lam_builder_next_word(lam_builder *builder, const char **list) {
    if (!lam_word_next(list, &builder->word)) {
        return NULL;
    }
    builder->word_origin = *list - strlen(builder->word.text);
    return builder->word.text;
}

lami_site lami_builder_site(const lam_builder *builder, const void *about) {
    about = about == builder->word.text ? builder->word_origin : about;
    const lam_layer_use *use =
        builder->stage ? builder->uses[builder->stage->layer] : &(const lam_layer_use){0};
    return (lami_site){{about, builder->part_name, use->def, use->layer, builder->def->name},
                       builder->stage ? builder->stage->def->name : "",
                       builder->part};
}

static lam_place place_of(const lam_builder *builder, const lami_site *site) {
    for (uint32_t i = 0; i < LAM_COUNT(site->about); i++) {
        const lam_place place = lam_draft_place(builder->draft, site->about[i]);
        if (place.line > 0) {
            return place;
        }
    }
    return (lam_place){builder->def->file};
}

/* A place in a file says which archetype and layer it is, so there the part will do. */
static lam_error with_context(const lam_builder *builder, const lami_site *site, bool in_full,
                              const lam_error *fault) {
    lam_error whole;
    if (in_full) {
        lam_error_set(&whole, fault->status, "archetype '%s'%s%s%s%s: %s", builder->def->name,
                      *site->layer ? ", " : "", site->layer, *site->part ? ", " : "", site->part,
                      fault->message);
    } else {
        lam_error_set(&whole, fault->status, "%s%s%s", site->part, *site->part ? ": " : "",
                      fault->message);
    }
    return whole;
}

/* What could not be read is left out or zero, which is no second mistake. */
static bool was_misread(const lam_builder *builder, lam_place place) {
    for (uint32_t i = 0; place.line > 0 && i < builder->faults_before; i++) {
        const lam_fault *known = &builder->draft->faults[i];
        if (is_failure(known->status) && known->place.line == place.line &&
            known->place.column == place.column &&
            strcmp(known->place.file ? known->place.file : "", place.file ? place.file : "") == 0) {
            return true;
        }
    }
    return false;
}

bool lam_builder_is_misread(const lam_builder *builder, const void *member) {
    return builder->faults_before > 0 &&
           was_misread(builder, lam_draft_place(builder->draft, member));
}

/* Without a draft of the caller's, only the first failure is ever seen. */
static void stop_with(lam_builder *builder, const lami_site *site, const lam_error *fault) {
    builder->error = with_context(builder, site, true, fault);
    builder->stopped = true;
}

void lami_builder_read_draft(lam_builder *builder) {
    const lam_draft *draft = builder->draft;
    if (builder->def->draft) {
        builder->stopped |= draft->out_of_memory;
        return;
    }
    const lami_site site = lami_builder_site(builder, NULL);
    if (draft->out_of_memory && !builder->stopped) {
        stop_with(builder, &site, &(lam_error){LAM_NO_MEMORY, "out of memory"});
    }
    for (; builder->faults_read < draft->fault_count && !builder->stopped; builder->faults_read++) {
        lam_error fault;
        lam_error_set(&fault, draft->faults[builder->faults_read].status, "%s",
                      draft->faults[builder->faults_read].message);
        if (is_failure(fault.status)) {
            stop_with(builder, &site, &fault);
        } else {
            lam_world_report(builder->world, LAM_SUSPECT, "%s",
                             with_context(builder, &site, true, &fault).message);
        }
    }
}

/* No further fault would be listed, and finding their places is what makes a hopeless file slow. */
static bool is_full(const lam_draft *draft) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < draft->fault_count; i++) {
        count += is_failure(draft->faults[i].status);
    }
    return count >= LAM_MAX_FAULTS;
}

void lami_builder_record(lam_builder *builder, const lami_site *site, const lam_error *fault) {
    lami_builder_read_draft(builder);
    if (builder->stopped) {
        return;
    }
    if (!builder->def->draft) {
        if (is_failure(fault->status)) {
            stop_with(builder, site, fault);
        } else {
            lam_world_report(builder->world, LAM_SUSPECT, "%s",
                             with_context(builder, site, true, fault).message);
        }
        return;
    }
    const lam_place place = place_of(builder, site);
    if (was_misread(builder, place)) {
        builder->draft->failures += is_failure(fault->status);
    } else {
        lam_draft_fault_at(builder->draft, place, fault->status, "%s",
                           with_context(builder, site, place.line == 0, fault).message);
    }
    builder->draft->out_of_memory |= fault->status == LAM_NO_MEMORY;
    builder->stopped = builder->draft->out_of_memory || is_full(builder->draft);
}

static void record_list(lam_builder *builder, const void *about, lam_status status,
                        const char *format, va_list values) LAM_PRINTF(4, 0);

static void record_list(lam_builder *builder, const void *about, lam_status status,
                        const char *format, va_list values) {
    lam_error fault;
    lam_error_set_list(&fault, status != LAM_OK ? status : LAM_INVALID, format, values);
    const lami_site site = lami_builder_site(builder, about);
    lami_builder_record(builder, &site, &fault);
}

void lam_builder_fault(lam_builder *builder, const void *about, lam_status status,
                       const char *format, ...) {
    va_list values;
    va_start(values, format);
    record_list(builder, about, status, format, values);
    va_end(values);
}

void lam_builder_fail(lam_builder *builder, lam_status status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    record_list(builder, NULL, is_failure(status) ? status : LAM_INVALID, format, values);
    va_end(values);
    builder->stopped = true;
}

void lami_builder_adopt_error(lam_builder *builder, const void *about) {
    const lam_error *error = &builder->world->error;
    lam_builder_fault(builder, about, error->status, "%s", error->message);
}

bool lami_builder_unknown(lam_builder *builder, const lami_site *site, const lam_hint *hint,
                          const char *message, const char *advice) {
    const char *nearest = lam_hint_text(hint);
    if (builder->draft->lenient && (!*nearest || lam_hint_is_loose(hint)) && !builder->stopped) {
        /* Places are slow to find, and a draft keeps only so many. */
        if (builder->trusts++ < MOST_PLACED_TRUSTS) {
            lam_draft_unknown(builder->draft, place_of(builder, site), hint, "%s", message);
        }
        return true;
    }
    lam_error fault;
    lam_error_set(&fault, LAM_NOT_FOUND, "%s%s", message, *nearest ? nearest : advice);
    lami_builder_record(builder, site, &fault);
    return false;
}

static float check_number(lam_builder *builder, const void *about, const char *setting, float value,
                          float least, float most) {
    if (value >= least && value <= most) {
        return value;
    }
    if (value < least && most >= LAM_NEVER) {
        lam_builder_fault(builder, about, LAM_INVALID, "%s is %g, but must be at least %g", setting,
                          (double)value, (double)least);
    } else {
        lam_builder_fault(builder, about, LAM_INVALID, "%s is %g, but must be from %g to %g",
                          setting, (double)value, (double)least, (double)most);
    }
    return least;
}

float lam_builder_number(lam_builder *builder, const char *setting, float value, float least,
                         float most) {
    return check_number(builder, NULL, setting, value, least, most);
}

float lam_builder_setting(lam_builder *builder, const char *setting, const float *value,
                          float least, float most) {
    return check_number(builder, value, setting, *value, least, most);
}

bool lam_builder_list(lam_builder *builder, const char *setting, const void *items, uint32_t count,
                      uint32_t most) {
    lam_error error;
    if (lam_list_check(setting, items, count, most, &error) == LAM_OK) {
        return lam_builder_is_ok(builder);
    }
    /* A file has no counts, so the setting's name would mean nothing to its author. */
    if (count > most && lam_draft_place(builder->draft, items).line > 0) {
        lam_error_set(&error, error.status, "this list has %u items, but the most is %u", count,
                      most);
    }
    lam_builder_fault(builder, items, error.status, "%s", error.message);
    return false;
}
