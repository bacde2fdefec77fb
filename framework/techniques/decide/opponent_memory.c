/* The opponent model's field tables, and its habits as an archive. */
#include "opponent_parts.h"

#include <lamina/base/archive.h>

static const lam_archive_format format = {"LAMO", 1, "memory of an opponent"};

static const lam_field mean_fields[] = {
    LAM_FIELD(lam_opponent_mean, value, LAM_FLOAT),
    LAM_FIELD(lam_opponent_mean, weight, LAM_FLOAT),
};
static const lam_table mean_table = LAM_TABLE(lam_opponent_mean, mean_fields);

/* In these two, the habits come first. */
enum {
    ENTRY_HABITS = 4,
    MODEL_HABITS = 5,
};

static const lam_field entry_fields[] = {
    LAM_FIELD(lam_opponent_entry, name, LAM_NAME),
    LAM_FIELD_STRUCT(lam_opponent_entry, usual_share, &mean_table),
    LAM_FIELD_STRUCT(lam_opponent_entry, usual_use, &mean_table),
    LAM_FIELD_STRUCT(lam_opponent_entry, usual_first, &mean_table),
    LAM_FIELD(lam_opponent_entry, needs, LAM_UINT64),
    LAM_FIELD(lam_opponent_entry, worth, LAM_FLOAT),
    LAM_FIELD(lam_opponent_entry, count, LAM_FLOAT),
    LAM_FIELD(lam_opponent_entry, counted, LAM_FLOAT),
    LAM_FIELD(lam_opponent_entry, fielded, LAM_FLOAT),
    LAM_FIELD(lam_opponent_entry, lost, LAM_FLOAT),
    LAM_FIELD(lam_opponent_entry, first, LAM_FLOAT),
    LAM_FIELD(lam_opponent_entry, seen, LAM_BOOL),
    LAM_FIELD(lam_opponent_entry, known, LAM_BOOL),
};
static const lam_table entry_table = LAM_TABLE(lam_opponent_entry, entry_fields);

static const lam_field model_fields[] = {
    LAM_FIELD(lam_opponent, matches, LAM_UINT32),
    LAM_FIELD_STRUCT(lam_opponent, usual_opening, &mean_table),
    LAM_FIELD_STRUCT(lam_opponent, usual_interval, &mean_table),
    LAM_FIELD_STRUCT(lam_opponent, usual_strength, &mean_table),
    LAM_FIELD(lam_opponent, approaches, LAM_VEC2),
    LAM_FIELD_STRUCT(lam_opponent, entries, &entry_table),
    LAM_FIELD(lam_opponent, kind_count, LAM_UINT32),
    LAM_FIELD(lam_opponent, half_life, LAM_FLOAT),
    LAM_FIELD(lam_opponent, lull, LAM_FLOAT),
    LAM_FIELD(lam_opponent, retention, LAM_FLOAT),
    LAM_FIELD(lam_opponent, coverage, LAM_FLOAT),
    LAM_FIELD(lam_opponent, surveyed, LAM_FLOAT),
    LAM_FIELD(lam_opponent, attacks, LAM_UINT32),
    LAM_FIELD(lam_opponent, first_attack, LAM_FLOAT),
    LAM_FIELD(lam_opponent, attack_began, LAM_FLOAT),
    LAM_FIELD(lam_opponent, attack_ended, LAM_FLOAT),
    LAM_FIELD(lam_opponent, attack_strength, LAM_FLOAT),
};

const lam_table *lam_opponent_table(void) {
    static const lam_table table = LAM_TABLE(lam_opponent, model_fields);
    return &table;
}

static void transfer_habits(lam_opponent *model, lam_archive *archive) {
    static const lam_table habits = {"habits", sizeof *model, model_fields, MODEL_HABITS};
    static const lam_table kind = {"kind", sizeof *model->entries, entry_fields, ENTRY_HABITS};
    lam_archive_values(archive, &habits, model, 1);
    model->kind_count =
        lam_archive_count(archive, lami_opponent_kinds(model), LAM_MAX_OPPONENT_KINDS);
    lam_archive_values(archive, &kind, model->entries, model->kind_count);
}

lam_status lam_opponent_save(const lam_opponent *model, lam_writer *writer, lam_error *error) {
    if (!model || !writer) {
        return lam_error_set(error, LAM_INVALID, "lam_opponent_save needs a model and a writer");
    }
    lam_opponent concluded = *model;
    lam_archive archive;
    lami_opponent_conclude(&concluded);
    lam_archive_begin_save(&archive, &format, writer);
    transfer_habits(&concluded, &archive);
    return lam_archive_finish(&archive, error);
}

static bool is_sound(lam_opponent_mean mean, float most) {
    return mean.value >= 0 && mean.value <= most && mean.weight >= 0 &&
           mean.weight <= LAMI_OPPONENT_LARGEST;
}

static bool are_sound(const lam_opponent *habits) {
    const float whole = 1.001f; /* a mean of shares may round above 1 */
    const float most = 2 * LAMI_OPPONENT_LARGEST;
    bool sound = is_sound(habits->usual_opening, most) && is_sound(habits->usual_interval, most) &&
                 is_sound(habits->usual_strength, most);
    for (uint32_t i = 0; i < LAM_OPPONENT_SECTORS; i++) {
        sound = sound && lam_vec2_length(habits->approaches[i]) <= most;
    }
    for (uint32_t i = 0; i < habits->kind_count; i++) {
        const lam_opponent_entry *entry = &habits->entries[i];
        sound = sound && is_sound(entry->usual_share, whole) && is_sound(entry->usual_use, whole) &&
                is_sound(entry->usual_first, most);
    }
    return sound;
}

lam_status lam_opponent_load(lam_opponent *model, const void *bytes, size_t size,
                             const lam_allocator *allocator, lam_error *error) {
    if (!model || model->half_life == 0) {
        return lam_error_set(error, LAM_INVALID, "define the opponent model before loading it");
    }
    lam_opponent habits = {0};
    lam_archive archive;
    lam_archive_begin_load(&archive, &format, bytes, size, allocator);
    transfer_habits(&habits, &archive);
    if (!are_sound(&habits)) {
        lam_archive_fail(&archive, LAM_BAD_DATA, "the %s holds a number that is out of range",
                         format.title);
    }
    const lam_status status = lam_archive_finish(&archive, error);
    if (status == LAM_OK) {
        model->kind_count = lami_opponent_kinds(model);
        for (lam_opponent_entry *entry = model->entries;
             entry != model->entries + model->kind_count; entry++) {
            *entry = (lam_opponent_entry){entry->name, entry->needs, entry->worth};
        }
        lami_opponent_adopt(&habits, model);
        *model = habits;
    }
    return status;
}
