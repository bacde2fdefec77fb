/* `lamina raceline`: prints or draws the quickest line round a track. */
#include "raceline.h"
#include "cli.h"
#include "files.h"
#include "picture.h"

#include <lamina/base/csv.h>
#include <lamina/base/names.h>
#include <lamina/base/number.h>

#include <stdio.h>
#include <string.h>

enum {
    DECIMALS = 4,
    PLACE_DECIMALS = 5, /* fewer would show in the curvature */
    CURVATURE_DECIMALS = 7,
    CHOICES = 3, /* of an aim, and of a shape */
};

/* As lam_raceline_create() takes them. */
static const double LEAST_SETTING = 1e-9;
static const double MOST_SETTING = 1e9;

typedef struct raceline_options {
    const char *track, *png;
    bool json, open;
    lam_racetrack_shape shape;
    lam_raceline_def def;
} raceline_options;

/* ---- Options ---- */

typedef struct number_option {
    const char *name;
    float *value;
    bool takes_zero, takes_sign;
    const char *text;
} number_option;

static bool read_number(const number_option *option) {
    if (!option->text) {
        return true;
    }
    double number = 0;
    const bool is_number =
        *option->text && lam_number_read(option->text, &number) == strlen(option->text);
    const double size = option->takes_sign ? fabs(number) : number;
    if (!is_number ||
        !((size >= LEAST_SETTING && size <= MOST_SETTING) || (option->takes_zero && size == 0))) {
        cli_misuse(&cli_raceline, "%s takes %sa number from %g to %g%s, not '%s'", option->name,
                   option->takes_zero ? "0 or " : "", LEAST_SETTING, MOST_SETTING,
                   option->takes_sign ? " of either sign" : "", option->text);
        return false;
    }
    *option->value = (float)number;
    return true;
}

static bool read_choice(const char *option, const char *text, const char *const names[CHOICES],
                        uint32_t *choice) {
    lam_hint hint = {text};
    for (uint32_t i = 0; i < CHOICES; i++) {
        if (strcmp(names[i], text) == 0) {
            *choice = i;
            return true;
        }
        lam_hint_offer(&hint, names[i]);
    }
    cli_misuse(&cli_raceline, "%s takes %s, %s or %s, not '%s'%s", option, names[0], names[1],
               names[2], text, lam_hint_text(&hint));
    return false;
}

static bool read_options(int count, char **arguments, raceline_options *chosen) {
    lam_raceline_def *def = &chosen->def;
    def->margin = -1;
    number_option numbers[] = {
        {"--grip", &def->car.grip},           {"--drive", &def->car.drive},
        {"--top-speed", &def->car.top_speed}, {"--power", &def->car.power},
        {"--drag", &def->car.drag, true},     {"--margin", &def->margin, true},
        {"--spacing", &def->spacing},         {"--easing", &def->easing},
        {"--room", &def->room, true, true},
    };
    static const char *const aims[CHOICES] = {"quickest", "smoothest", "middle"};
    static const char *const shapes[CHOICES] = {"auto", "rounded", "exact"};
    const char *aim = aims[0], *shape = shapes[0];
    const cli_option others[] = {{"--aim", &aim},
                                 {"--shape", &shape},
                                 {"--png", &chosen->png},
                                 {"--json", .flag = &chosen->json},
                                 {"--open", .flag = &chosen->open}};
    cli_option options[LAM_COUNT(others) + LAM_COUNT(numbers)];
    memcpy(options, others, sizeof others);
    for (uint32_t i = 0; i < LAM_COUNT(numbers); i++) {
        options[LAM_COUNT(others) + i] = (cli_option){numbers[i].name, &numbers[i].text};
    }
    count = cli_read_options(&cli_raceline, count, arguments, options, LAM_COUNT(options));
    if (count != 1) {
        if (count >= 0) {
            cli_misuse(&cli_raceline, "name one track");
        }
        return false;
    }
    chosen->track = arguments[0];
    for (uint32_t i = 0; i < LAM_COUNT(numbers); i++) {
        if (!read_number(&numbers[i])) {
            return false;
        }
    }
    /* In a definition, zero means the default. */
    def->margin = def->margin < 0 ? 0 : lam_max(def->margin, (float)LEAST_SETTING);
    uint32_t aim_index, shape_index;
    if (!read_choice("--aim", aim, aims, &aim_index) ||
        !read_choice("--shape", shape, shapes, &shape_index)) {
        return false;
    }
    def->aim = (lam_raceline_aim)aim_index;
    chosen->shape = (lam_racetrack_shape)shape_index;
    return true;
}

/* ---- Output ---- */

static void print_number(const char *before, double value, int decimals) {
    char text[CLI_NUMBER_LENGTH];
    printf("%s%.*s", before, (int)(cli_put_number(text, value, decimals) - text), text);
}

static void print_value(const char *before, float value) {
    print_number(before, (double)value, DECIMALS);
}

static void print_place(const raceline_study *study, const char *before, const char *between,
                        lam_vec2 place) {
    print_number(before, study->origin_x + (double)place.x, PLACE_DECIMALS);
    print_number(between, study->origin_y + (double)place.y, PLACE_DECIMALS);
}

static void print_rows(const raceline_study *study) {
    uint32_t count;
    const lam_raceline_point *points = lam_raceline_points(study->line, &count);
    puts("x_m,y_m,distance_m,curvature_radpm,speed_mps,time_s,along_m,across_m");
    for (const lam_raceline_point *point = points; point < points + count; point++) {
        print_place(study, "", ",", point->position);
        print_value(",", point->distance);
        print_number(",", (double)point->curvature, CURVATURE_DECIMALS);
        print_value(",", point->speed);
        print_value(",", point->time);
        print_value(",", point->spot.along);
        print_value(",", point->spot.across);
        putchar('\n');
    }
}

static void print_json(const raceline_study *study) {
    uint32_t count;
    const lam_raceline_corner *corners = lam_raceline_corners(study->line, &count);
    print_value("{\"time\": ", lam_raceline_time(study->line));
    print_value(", \"length\": ", lam_raceline_length(study->line));
    print_value(", \"track_length\": ", lam_racetrack_length(study->track));
    print_value(", \"least_speed\": ", study->least_speed);
    print_value(", \"most_speed\": ", study->most_speed);
    print_value(", \"least_margin\": ", study->least_margin);
    fputs(",\n \"corners\": [", stdout);
    for (const lam_raceline_corner *corner = corners; corner < corners + count; corner++) {
        printf("%s\n  {\"side\": \"%s\"", corner > corners ? "," : "",
               corner->side > 0 ? "left" : "right");
        print_place(study, ", \"position\": [", ", ",
                    lam_raceline_at(study->line, corner->apex).position);
        print_value("], \"approach\": ", corner->approach);
        print_value(", \"braking\": ", corner->braking);
        print_value(", \"apex\": ", corner->apex);
        print_value(", \"exit\": ", corner->exit);
        print_value(", \"entry_speed\": ", corner->entry_speed);
        print_value(", \"apex_speed\": ", corner->apex_speed);
        print_value(", \"passing\": ", corner->passing);
        putchar('}');
    }
    puts("]}");
}

static bool report(const raceline_options *options, raceline_study *study, lam_draft *draft) {
    uint32_t count;
    const lam_raceline_point *points = lam_raceline_points(study->line, &count);
    study->least_speed = study->least_margin = LAM_MAX_LENGTH;
    for (const lam_raceline_point *point = points; point < points + count; point++) {
        const float margin = lam_racetrack_margin(study->track, point->position, point->spot.along);
        study->least_margin = lam_min(study->least_margin, margin);
        study->least_speed = lam_min(study->least_speed, point->speed);
        study->most_speed = lam_max(study->most_speed, point->speed);
    }
    if (options->png && !cli_draw_raceline(study, draft, options->png)) {
        return false;
    }
    if (options->json) {
        print_json(study);
    } else {
        print_rows(study);
    }
    return true;
}

static int run(int count, char **arguments) {
    raceline_options options = {0};
    if (!read_options(count, arguments, &options)) {
        return CLI_MISUSED;
    }
    if (options.png && !cli_can_draw()) {
        return CLI_FAILED;
    }
    lam_draft draft = {0};
    lam_file file;
    lam_racetrack_file read = {0};
    bool is_done =
        cli_read_file(&draft, options.track, LAM_CSV_MAX_BYTES, &file) &&
        lam_racetrack_read(&draft, &file, options.open, &read) &&
        lam_racetrack_round(&draft, &(lam_racetrack_rounding){options.shape, .place = {file.path}},
                            &read.def);
    is_done = cli_tell_faults(&draft) && is_done;
    if (is_done) {
        lam_error error;
        lam_racetrack *track = lam_racetrack_create(&read.def, &error);
        options.def.track = track;
        lam_raceline *line = track ? lam_raceline_create(&options.def, &error) : NULL;
        if (!line) {
            cli_say("%s: %s", options.track, error.message);
        }
        raceline_study study = {cli_file_name(options.track), track, line, read.origin_x,
                                read.origin_y};
        is_done = line && report(&options, &study, &draft);
        lam_raceline_destroy(line);
        lam_racetrack_destroy(track);
    }
    lam_draft_release(&draft);
    return is_done ? CLI_DONE : CLI_FAILED;
}

const cli_command cli_raceline = {
    "raceline",
    "TRACK.csv [options]",
    "print or draw the quickest line round a track",
    "Reads rows of x, y, width to the right and width to the left. Prints the line as CSV, from\n"
    "beside the first row: x, y, distance, curvature, speed, time, and along and across the "
    "track.\n"
    "\n"
    "  --json          print the lap's time and its corners instead\n"
    "  --png FILE      also draw the line, coloured by speed\n"
    "  --open          the track has two ends, and the car starts from rest\n"
    "  --shape SHAPE   rounded by a spline, exact, or auto: rounded if the points are sparse; "
    "auto\n"
    "  --aim AIM       quickest, smoothest (least curvature) or middle; quickest\n"
    "  --margin M      from the line to each edge; 0.75\n"
    "  --spacing M     the most between two points; 2\n"
    "  --room M        the left of two lines so far apart, or if negative the right; 0\n"
    "  --easing N      how gently the curvature changes; 1\n"
    "\n"
    "The car, in the track's units and seconds:\n"
    "  --grip A        the radius of its friction circle; 12\n"
    "  --drive A       the most acceleration that its engine gives; 6\n"
    "  --top-speed V   70\n"
    "  --power P       for each unit of mass, as in watts a kilogram; no limit\n"
    "  --drag D        times the speed squared is a deceleration; 0\n",
    run,
};
