/* Track files. */
#include "track.h"

#include <lamina/base/csv.h>

enum {
    COLUMN_X,
    COLUMN_Y,
    COLUMN_RIGHT, /* or the whole width */
    COLUMN_LEFT,
};

#define MOST_COORDINATE 1e9
#define X_NAMES "x_m x_ref_m x_center x_centre center_x centre_x cx pos_x px east easting"
#define Y_NAMES "y_m y_ref_m y_center y_centre center_y centre_y cy pos_y py north northing"

static const lam_csv_column sided_columns[] = {
    {"x", X_NAMES, LAM_CSV_NUMBER, MOST_COORDINATE},
    {"y", Y_NAMES, LAM_CSV_NUMBER, MOST_COORDINATE},
    {"right",
     "w_tr_right_m w_tr_right w_right w_right_m width_right width_right_m right_width "
     "right_width_m right_m track_width_right wr",
     LAM_CSV_NOT_NEGATIVE, LAM_RACETRACK_FILE_MAX_WIDTH},
    {"left",
     "w_tr_left_m w_tr_left w_left w_left_m width_left width_left_m left_width left_width_m left_m "
     "track_width_left wl",
     LAM_CSV_NOT_NEGATIVE, LAM_RACETRACK_FILE_MAX_WIDTH},
};

static const lam_csv_column whole_columns[] = {
    {"x", X_NAMES, LAM_CSV_NUMBER, MOST_COORDINATE},
    {"y", Y_NAMES, LAM_CSV_NUMBER, MOST_COORDINATE},
    {"width", "width_m w w_m w_tr w_tr_m track_width track_width_m total_width road_width",
     LAM_CSV_POSITIVE, LAM_RACETRACK_FILE_MAX_WIDTH},
};

/* Within this of the origin, a float is good to a millimetre. */
static const double NEAR_ORIGIN = 16000;
static const double ORIGIN_STEP = 1000;

/* Shares of the width within which a point repeats the one before, and one of the first lap. */
static const float REPEAT = 0.001f;
static const float NEAR_REPEAT = 0.25f;

/* The way from the last point to the first is a gap if it is this many times the longest step. It
 * could still be a straight if both ends point along it, to within 25 degrees. */
static const float GAP_STEPS = 3;
static const float ALIGNED = 0.9f;

typedef struct track_reader {
    lam_draft *draft;
    lam_csv table;
    lam_racetrack_point *points;
    uint32_t *rows; /* of each point */
    uint32_t count;
} track_reader;

static lam_place place_of_row(const track_reader *reader, uint32_t row) {
    const lam_place place = {reader->table.path, 1, 1};
    return row < reader->table.row_count
               ? lam_csv_place(&reader->table, lam_csv_row(&reader->table, row))
               : place;
}

static lam_place place_of(const track_reader *reader, uint32_t point) {
    return place_of_row(reader,
                        point < reader->count ? reader->rows[point] : reader->table.row_count - 1);
}

static double origin_of(const lam_csv *table, uint32_t column) {
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    for (uint32_t row = 0; row < table->row_count; row++) {
        const double value = lam_csv_row(table, row)[column].number;
        least = value < least ? value : least;
        most = value > most ? value : most;
    }
    if (least >= -NEAR_ORIGIN && most <= NEAR_ORIGIN) {
        return 0;
    }
    return floor((least + most) / 2 / ORIGIN_STEP + 0.5) * ORIGIN_STEP;
}

static lam_vec2 step_between(const track_reader *reader, uint32_t from, uint32_t to) {
    return lam_vec2_subtract(reader->points[to].center, reader->points[from].center);
}

static float distance_between(const track_reader *reader, uint32_t from, uint32_t to) {
    return lam_vec2_length(step_between(reader, from, to));
}

static float width_at(const track_reader *reader, uint32_t point) {
    return reader->points[point].left + reader->points[point].right;
}

static bool take_points(track_reader *reader, const lam_racetrack_file *track) {
    const lam_csv *table = &reader->table;
    const bool is_sided = table->column_count > COLUMN_LEFT;
    for (uint32_t row = 0; row < table->row_count; row++) {
        const lam_csv_cell *cells = lam_csv_row(table, row);
        const double right = cells[COLUMN_RIGHT].number / (is_sided ? 1 : 2);
        const double left = is_sided ? cells[COLUMN_LEFT].number : right;
        if (right + left > LAM_RACETRACK_FILE_MAX_WIDTH || right + left == 0) {
            lam_draft_fault_at(reader->draft, lam_csv_place(table, &cells[COLUMN_RIGHT]),
                               right + left > 0 ? LAM_LIMIT : LAM_INVALID,
                               "the whole width is %g, but must be above 0 and at most %d metres",
                               right + left, LAM_RACETRACK_FILE_MAX_WIDTH);
            return false;
        }
        const uint32_t at = reader->count;
        reader->rows[at] = row;
        reader->points[at] =
            (lam_racetrack_point){{(float)(cells[COLUMN_X].number - track->origin_x),
                                   (float)(cells[COLUMN_Y].number - track->origin_y)},
                                  (float)right,
                                  (float)left};
        reader->count +=
            at == 0 || distance_between(reader, at - 1, at) > REPEAT * width_at(reader, at);
    }
    return true;
}

static bool repeats(const track_reader *reader, uint32_t early, uint32_t late) {
    const float step = distance_between(reader, late - 1, late);
    return distance_between(reader, early, late) <=
           NEAR_REPEAT * lam_min(step, width_at(reader, early));
}

/* A loop is often written with its first point again at the end, and sometimes with more. */
static void drop_second_lap(track_reader *reader) {
    const uint32_t shortest_lap = 3;
    for (uint32_t lap = shortest_lap; lap < reader->count; lap++) {
        uint32_t at = lap;
        while (at < reader->count && repeats(reader, at - lap, at)) {
            at++;
        }
        if (at == reader->count) {
            reader->count = lap;
        }
        lap = at;
    }
}

static bool check_closed(const track_reader *reader) {
    const uint32_t last = reader->count - 1;
    float longest = width_at(reader, 0);
    for (uint32_t i = 0; i < last; i++) {
        longest = lam_max(longest, distance_between(reader, i, i + 1));
    }
    const float gap = distance_between(reader, last, 0);
    if (gap <= GAP_STEPS * longest) {
        return true;
    }
    const lam_vec2 way = lam_vec2_normalize(step_between(reader, last, 0));
    const bool is_straight =
        lam_vec2_dot(way, lam_vec2_normalize(step_between(reader, last - 1, last))) >= ALIGNED &&
        lam_vec2_dot(way, lam_vec2_normalize(step_between(reader, 0, 1))) >= ALIGNED;
    lam_draft_fault_at(
        reader->draft, place_of(reader, last), is_straight ? LAM_SUSPECT : LAM_INVALID,
        is_straight ? "the last point is %.0f m from the first; a straight joins them"
                    : "the track is not closed: its last point is %.0f m from its first; is "
                      "the file cut off, or the track an open one?",
        (double)gap);
    return is_straight;
}

static bool check_length(const track_reader *reader, bool open) {
    double length = 0;
    for (uint32_t i = 1; i < reader->count + !open; i++) {
        length += (double)distance_between(reader, i - 1, i % reader->count);
        if (length > LAM_RACETRACK_FILE_MAX_LENGTH) {
            lam_draft_fault_at(reader->draft, place_of(reader, i), LAM_LIMIT,
                               "by here the track is longer than the limit of %d metres",
                               LAM_RACETRACK_FILE_MAX_LENGTH);
            return false;
        }
    }
    return true;
}

/* Makes the track, so that whatever would be refused later is refused now, with its line. */
static bool check_shape(const track_reader *reader, lam_racetrack_def def) {
    def.allocator = reader->draft->arena.allocator;
    uint32_t point = 0;
    lam_error error;
    lam_racetrack *track = lami_racetrack_build(&def, &point, &error);
    if (!track) {
        lam_draft_fault_at(reader->draft, place_of(reader, point), error.status, "%s",
                           error.message);
        return false;
    }
    if (track->folded_point != TRACK_NO_POINT) {
        lam_draft_fault_at(reader->draft, place_of(reader, track->folded_point), LAM_SUSPECT,
                           "this bend is far too tight for the track's width, so places on its "
                           "inside are ambiguous");
    }
    lam_racetrack_destroy(track);
    return true;
}

static bool read_table(track_reader *reader, const lam_file *file) {
    lam_draft *draft = reader->draft;
    const uint32_t whole = LAM_COUNT(whole_columns);
    const uint32_t sided = LAM_COUNT(sided_columns);
    const uint32_t failures = draft->failures;
    const bool is_whole = lam_csv_glance(draft, file, whole_columns, whole).named == whole &&
                          lam_csv_glance(draft, file, sided_columns, sided).named < sided;
    if (draft->failures > failures ||
        !lam_csv_read(draft, file, is_whole ? whole_columns : sided_columns,
                      is_whole ? whole : sided, &reader->table)) {
        return false;
    }
    if (reader->table.row_count > LAM_RACETRACK_MAX_POINTS) {
        lam_draft_fault_at(draft, place_of_row(reader, LAM_RACETRACK_MAX_POINTS), LAM_LIMIT,
                           "a track may have %d points at most", LAM_RACETRACK_MAX_POINTS);
        return false;
    }
    reader->points = lam_draft_allocate(draft, reader->table.row_count, sizeof *reader->points);
    reader->rows = lam_draft_allocate(draft, reader->table.row_count, sizeof *reader->rows);
    return reader->points && reader->rows;
}

bool lam_racetrack_recognize(lam_draft *draft, const lam_file *file) {
    const uint32_t whole = LAM_COUNT(whole_columns);
    const uint32_t sided = LAM_COUNT(sided_columns);
    const lam_csv_outline outline = lam_csv_glance(draft, file, sided_columns, sided);
    return outline.named >= whole || (outline.width >= whole && outline.width <= sided) ||
           lam_csv_glance(draft, file, whole_columns, whole).named == whole;
}

bool lam_racetrack_read(lam_draft *draft, const lam_file *file, bool open,
                        lam_racetrack_file *track) {
    *track = (lam_racetrack_file){{0}};
    track_reader reader = {draft};
    if (!read_table(&reader, file)) {
        return false;
    }
    lam_racetrack_file made = {.origin_x = origin_of(&reader.table, COLUMN_X),
                               .origin_y = origin_of(&reader.table, COLUMN_Y)};
    if (!take_points(&reader, &made)) {
        return false;
    }
    if (!open) {
        drop_second_lap(&reader);
    }
    made.def = (lam_racetrack_def){reader.count > 0 ? reader.points : NULL, reader.count, open};
    if (!check_length(&reader, open) || (!open && reader.count > 2 && !check_closed(&reader)) ||
        !check_shape(&reader, made.def)) {
        return false;
    }
    for (uint32_t i = 0; i < reader.count; i++) {
        lam_draft_mark(draft, &reader.points[i], sizeof *reader.points, place_of(&reader, i));
    }
    *track = made;
    return true;
}
