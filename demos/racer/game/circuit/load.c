/* Reads a circuit file, or a bare track. */
#include "../observe.h"
#include "site.h"

#include <lamina/addons/data.h>

#include <ctype.h>
#include <string.h>

#define SLICK_LENGTH 10.0f
#define SLICK_WIDTH 3.0f

typedef struct circuit_file {
    const char *name;
    lam_file track;
    lam_racetrack_shape shape;
    uint32_t laps;
    float rain; /* negative if it is not given */
    circuit_slick *oil;
    uint32_t oil_count;
} circuit_file;

static const lam_setting slick_settings[] = {
    {LAM_SETTING_AS("along", circuit_slick, center.along, LAM_SET_NUMBER), .required = true},
    {LAM_SETTING_AS("across", circuit_slick, center.across, LAM_SET_NUMBER), .least = LAM_NO_LEAST},
    {LAM_SETTING(circuit_slick, length, LAM_SET_NUMBER), .least = 1, .most = 100},
    {LAM_SETTING(circuit_slick, width, LAM_SET_NUMBER), .least = 1, .most = 30},
};
static const lam_form slick_form = {LAM_FORM("slick", circuit_slick, slick_settings)};

static const lam_setting file_settings[] = {
    {LAM_SETTING(circuit_file, name, LAM_SET_TEXT)},
    {LAM_SETTING(circuit_file, track, LAM_SET_FILE), .required = true},
    {LAM_SETTING(circuit_file, shape, LAM_SET_CHOICE), .choices = "auto rounded exact"},
    {LAM_SETTING(circuit_file, laps, LAM_SET_COUNT), .least = 1, .most = GAME_MAX_LAPS},
    {LAM_SETTING(circuit_file, rain, LAM_SET_NUMBER), .most = 1},
    {LAM_SETTING_LIST("oil", circuit_file, oil, oil_count, LAM_SET_STRUCT), .form = &slick_form},
};

const lam_form *circuit_form(void) {
    static const lam_form form = {LAM_FORM("circuit", circuit_file, file_settings)};
    return &form;
}

static bool ends_with(const char *path, const char *ending) {
    const size_t length = strlen(path), size = strlen(ending);
    for (size_t at = 0; at < size; at++) {
        if (length < size || tolower((unsigned char)path[length - size + at]) != ending[at]) {
            return false;
        }
    }
    return true;
}

/* The file's name, less its folder and extension. */
static const char *stem_of(lam_draft *shelf, const char *path) {
    const char *start = path;
    for (const char *at = path; *at; at++) {
        start = *at == '/' || *at == '\\' ? at + 1 : start;
    }
    const char *dot = strrchr(start, '.');
    return lam_draft_copy(shelf, start,
                          dot && dot != start ? (size_t)(dot - start) : strlen(start));
}

static bool read_circuit_file(lam_draft *shelf, const lam_file *source, circuit_file *file) {
    const lam_value *root = lam_data_parse(shelf, source);
    if (!root) {
        return false;
    }
    const lam_value *kind = lam_value_find(root, "document");
    if (!kind || kind->kind != LAM_VALUE_SCALAR || strcmp(kind->text, "circuit") != 0) {
        lam_draft_fault_at(shelf, kind ? kind->place : root->place, LAM_INVALID,
                           "this is not a circuit file, which says 'document: circuit'");
        return false;
    }
    static const lam_setting heading_settings[] = {{"document", LAM_SET_TEXT}};
    static const lam_form heading = {LAM_FORM("circuit", const char *, heading_settings)};
    const char *document = NULL;
    const lam_form_part parts[] = {{circuit_form(), file}, {&heading, (void *)&document}};
    return lam_form_read_parts(shelf, root, parts, LAM_COUNT(parts));
}

static void spill_oil(lam_draft *shelf, game_circuit *circuit, const circuit_file *file) {
    const float lap = lam_racetrack_length(circuit->track);
    for (uint32_t index = 0; index < file->oil_count; index++) {
        circuit_slick *slick = &file->oil[index];
        const lam_racetrack_spot *center = &slick->center;
        const lam_racetrack_section road = lam_racetrack_section_at(circuit->track, center->along);
        if (center->along > lap) {
            lam_draft_fault(shelf, &center->along, LAM_INVALID,
                            "the oil is %g m along, but a lap is only %.1f m",
                            (double)center->along, (double)lap);
        } else if (center->across > road.left || center->across < -road.right) {
            lam_draft_fault(shelf, &center->across, LAM_INVALID,
                            "the oil is off the road: here 'across' runs from %.1f to %.1f",
                            (double)-road.right, (double)road.left);
        }
        slick->length = lam_or_default(slick->length, SLICK_LENGTH);
        slick->width = lam_or_default(slick->width, SLICK_WIDTH);
    }
    circuit->slicks = file->oil;
    circuit->slick_count = file->oil_count;
}

static game_circuit *lay_out_file(lam_draft *shelf, const circuit_file *file) {
    lam_racetrack_file track;
    if (!lam_racetrack_read(shelf, &file->track, false, &track)) {
        return NULL;
    }
    const lam_place place = {file->track.path};
    const lam_racetrack_rounding rounding = {file->shape, .place = place};
    if (!site_check_widths(shelf, &track.def, place) ||
        !lam_racetrack_round(shelf, &rounding, &track.def)) {
        return NULL;
    }
    game_circuit *circuit = site_lay_out(shelf, &track.def, place);
    if (circuit) {
        circuit->origin_x = track.origin_x;
        circuit->origin_y = track.origin_y;
    }
    return circuit;
}

const game_circuit *circuit_load(lam_draft *shelf, const char *path) {
    const uint32_t failures = shelf->failures;
    const lam_value name = {.kind = LAM_VALUE_SCALAR, .text = path};
    lam_file source;
    if (!lam_draft_load(shelf, &name, &source)) {
        return NULL;
    }
    circuit_file *file = lam_draft_allocate(shelf, 1, sizeof *file);
    if (!file) {
        return NULL;
    }
    file->rain = -1;
    if (!ends_with(path, ".yaml") && !ends_with(path, ".yml") && !ends_with(path, ".json")) {
        file->track = source;
    } else if (!read_circuit_file(shelf, &source, file)) {
        return NULL;
    }
    game_circuit *circuit = lay_out_file(shelf, file);
    if (!circuit) {
        return NULL;
    }
    circuit->name = file->name ? file->name : stem_of(shelf, path);
    circuit->laps = file->laps ? file->laps : circuit->laps;
    circuit->rain = file->rain >= 0 ? file->rain : circuit->rain;
    spill_oil(shelf, circuit, file);
    return shelf->failures == failures ? circuit : NULL;
}
