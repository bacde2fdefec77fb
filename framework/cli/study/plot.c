/* A run as SVG: the measure by generation, the judgement beside it, and each value below. */
#include "run.h"

#include <lamina/base/precise.h>

#include <math.h>
#include <string.h>

/* In pixels. */
enum {
    WIDTH = 900,
    LEFT = 76,
    TOP = 104,
    CHART_WIDTH = 556,
    CHART_HEIGHT = 280,
    JUDGED_LEFT = LEFT + CHART_WIDTH + 68,
    JUDGED_WIDTH = 176,
    VALUES_TOP = TOP + CHART_HEIGHT + 112,
    VALUE_COLUMNS = 3,
    VALUE_WIDTH = 208,
    VALUE_HEIGHT = 64,
    VALUE_PITCH_X = 296,
    VALUE_PITCH_Y = 104,
    MOST_POINTS = 300, /* in a line; a longer run is sampled */
};

static const char BLUE[] = "#2563b8";
static const char PALE[] = "#cfdff5";
static const char GREEN[] = "#1f8a5b";
static const char AMBER[] = "#b8620a";
static const char GREY[] = "#546074";

typedef struct chart {
    lam_writer *text;
    const study_moment *history;
    uint32_t generations;
    double left, top, width, height;
    double low, high;
} chart;

typedef enum trace {
    TRACE_BEST,
    TRACE_LOW,
    TRACE_MIDDLE,
    TRACE_HIGH,
    TRACE_LEAST,
    TRACE_CENTRE,
    TRACE_MOST,
} trace;

static double traced(const study_moment *moment, trace kind, uint32_t gene) {
    const double all[] = {moment->best,
                          moment->low,
                          moment->middle,
                          moment->high,
                          (double)moment->least[gene],
                          (double)moment->center[gene],
                          (double)moment->most[gene]};
    return all[kind];
}

/* Cut at so many characters. A file's name need not be UTF-8, which XML must be. */
static void write_escaped(lam_writer *text, const char *word, uint32_t most) {
    for (uint32_t count = 0; *word; count++) {
        const unsigned char first = (unsigned char)*word;
        const int length = first < 0x80 ? 1 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
        int found = 1;
        while (found < length && (word[found] & 0xc0) == 0x80) {
            found++;
        }
        if (count == most) {
            lam_write_text(text, "...");
            return;
        }
        if (first < ' ' || found < length || (first >= 0x80 && (first < 0xc2 || first > 0xf4))) {
            lam_write_text(text, "?");
        } else if (strchr("<>&", first)) {
            lam_write_text(text, "&#%u;", first);
        } else {
            lam_write_text(text, "%.*s", length, word);
        }
        word += found;
    }
}

static void open_label(lam_writer *text, double x, double y, const char *anchor,
                       const char *colour) {
    lam_write_text(text, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\" fill=\"%s\">", x, y,
                   anchor, colour);
}

static void label(lam_writer *text, double x, double y, const char *anchor, const char *colour,
                  const char *words) {
    open_label(text, x, y, anchor, colour);
    write_escaped(text, words, 120);
    lam_write_text(text, "</text>\n");
}

static double x_of(const chart *area, uint32_t generation) {
    return area->left + area->width * generation / (area->generations - 1);
}

static double y_of(const chart *area, double value) {
    const double share = (value - area->low) / (area->high - area->low);
    return area->top + area->height * (1 - fmin(fmax(share, 0), 1));
}

static void draw_frame(const chart *area) {
    lam_write_text(area->text,
                   "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"none\" "
                   "stroke=\"#aab2c0\"/>\n",
                   area->left, area->top, area->width, area->height);
}

static void draw_level(const chart *area, double value, const char *colour, bool is_dashed) {
    lam_write_text(area->text, "<path d=\"M%.1f %.1fh%.1f\" stroke=\"%s\"%s/>\n", area->left,
                   y_of(area, value), area->width, colour,
                   is_dashed ? " stroke-dasharray=\"5 4\"" : "");
}

static void write_points(const chart *area, trace kind, uint32_t gene, bool goes_back) {
    const uint32_t count = area->generations < MOST_POINTS ? area->generations : MOST_POINTS;
    for (uint32_t i = 0; count > 1 && i < count; i++) {
        const uint32_t at = (goes_back ? count - 1 - i : i) * (area->generations - 1) / (count - 1);
        const double value = traced(&area->history[at], kind, gene);
        if (!isnan(value)) {
            lam_write_text(area->text, "%.1f,%.1f ", x_of(area, at), y_of(area, value));
        }
    }
}

static void draw_line(const chart *area, trace kind, uint32_t gene, const char *colour) {
    lam_write_text(area->text, "<polyline fill=\"none\" stroke=\"%s\" stroke-width=\"2\" points=\"",
                   colour);
    write_points(area, kind, gene, false);
    lam_write_text(area->text, "\"/>\n");
}

static void draw_band(const chart *area, trace lower, trace upper, uint32_t gene) {
    lam_write_text(area->text, "<polygon fill=\"%s\" stroke=\"none\" points=\"", PALE);
    write_points(area, lower, gene, false);
    write_points(area, upper, gene, true);
    lam_write_text(area->text, "\"/>\n");
}

/* 1, 2 or 5 times a power of ten, for about six marks. */
static double round_step(double width) {
    const double power = lam_precise_pow(10, floor(lam_precise_log10(width / 6)));
    const double times = width / 6 / power;
    return power * (times < 1.5 ? 1 : times < 3.5 ? 2 : times < 7.5 ? 5 : 10);
}

static void take_in(chart *area, double value) {
    if (isfinite(value)) {
        area->low = fmin(area->low, value);
        area->high = fmax(area->high, value);
    }
}

/* Takes in any target, and leaves a margin. */
static void finish_scale(chart *area, const study_measure *goal) {
    take_in(area, goal->sign == 0 ? goal->bound : area->low);
    const double width = area->high - area->low;
    const double margin = fmax(width > 0 ? width / 16 : 1, fabs(area->high) * 1e-6);
    area->low -= margin;
    area->high += margin;
}

static void fit(chart *area, const study_measure *goal, const study_result *result) {
    area->low = area->high = result->tuned[0].value;
    take_in(area, result->own[0].value);
    for (uint32_t i = 0; i < area->generations; i++) {
        take_in(area, area->history[i].best);
        take_in(area, area->history[i].middle);
        /* Early quartiles may be wild, and would flatten the rest. */
        if (i >= area->generations / 3) {
            take_in(area, area->history[i].low);
            take_in(area, area->history[i].high);
        }
    }
    finish_scale(area, goal);
}

static void draw_scale(const chart *area) {
    const double step = round_step(area->high - area->low);
    const double first = ceil(area->low / step);
    for (int i = 0; (first + i) * step <= area->high; i++) {
        const double value = (first + i) * step;
        draw_level(area, value, "#e6e9ee", false);
        open_label(area->text, area->left - 6, y_of(area, value) + 4, "end", GREY);
        lam_write_text(area->text, "%.7g</text>\n", value);
    }
}

static void draw_generations(const chart *area) {
    const uint32_t stride = (uint32_t)fmax(1, round(round_step(area->generations)));
    for (uint32_t number = stride; number <= area->generations; number += stride) {
        open_label(area->text, x_of(area, number - 1), area->top + area->height + 16, "middle",
                   GREY);
        lam_write_text(area->text, "%u</text>\n", number);
    }
    label(area->text, area->left + area->width / 2, area->top + area->height + 34, "middle", GREY,
          "generation, each on new seeds");
}

static void draw_judged(const chart *area, double share, const char *name, study_estimate estimate,
                        const char *colour) {
    const double x = area->left + share * area->width;
    label(area->text, x, area->top + area->height + 16, "middle", colour, name);
    if (isnan(estimate.value)) {
        return;
    }
    if (!isnan(estimate.low)) {
        lam_write_text(area->text,
                       "<path d=\"M%.1f %.1fh12m-6 0V%.1fm-6 0h12\" fill=\"none\" stroke=\"%s\" "
                       "stroke-width=\"2\"/>\n",
                       x - 6, y_of(area, estimate.low), y_of(area, estimate.high), colour);
    }
    lam_write_text(area->text, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"4\" fill=\"%s\"/>\n", x,
                   y_of(area, estimate.value), colour);
    open_label(area->text, x, area->top + area->height + 34, "middle", colour);
    lam_write_text(area->text, "%.4g</text>\n", estimate.value);
}

static void draw_measure(const study *studied, const study_result *result, lam_writer *text) {
    const study_measure *goal = &studied->measures[0];
    chart area = {text,        result->history, studied->plan.generations, LEFT, TOP,
                  CHART_WIDTH, CHART_HEIGHT};
    fit(&area, goal, result);
    draw_scale(&area);
    draw_generations(&area);
    draw_band(&area, TRACE_LOW, TRACE_HIGH, 0);
    draw_line(&area, TRACE_BEST, 0, GREEN);
    draw_line(&area, TRACE_MIDDLE, 0, BLUE);
    if (!isnan(result->own[0].value)) {
        draw_level(&area, result->own[0].value, AMBER, true);
    }
    if (goal->sign == 0) {
        draw_level(&area, goal->bound, GREY, true);
        label(text, LEFT + CHART_WIDTH, TOP - 8, "end", GREY, "target");
    }
    draw_frame(&area);
    label(text, LEFT, TOP - 8, "start", BLUE, "median and middle half");
    label(text, LEFT + 180, TOP - 8, "start", GREEN, "best, flattered by luck");
    label(text, LEFT + 360, TOP - 8, "start", AMBER, "game's own");
}

/* On a scale of its own, as the search's would hide the intervals. */
static void draw_judgement(const study_measure *goal, const study_result *result,
                           lam_writer *text) {
    const study_estimate tuned = result->tuned[0];
    const study_estimate own = result->own[0];
    chart area = {text,         .left = JUDGED_LEFT, TOP,        JUDGED_WIDTH,
                  CHART_HEIGHT, tuned.value,         tuned.value};
    const double marks[] = {tuned.low, tuned.high, own.low, own.value, own.high};
    for (size_t i = 0; i < LAM_COUNT(marks); i++) {
        take_in(&area, marks[i]);
    }
    finish_scale(&area, goal);
    draw_scale(&area);
    if (goal->sign == 0) {
        draw_level(&area, goal->bound, GREY, true);
    }
    draw_frame(&area);
    draw_judged(&area, 0.27, "game's own", own, AMBER);
    draw_judged(&area, 0.73, "tuned", tuned, BLUE);
    label(text, JUDGED_LEFT, TOP - 8, "start", GREY, "fresh seeds, 95% intervals");
}

static void draw_value(const study *studied, const study_result *result, uint32_t index,
                       lam_writer *text) {
    const study_value *value = &studied->values[index];
    const uint32_t left = LEFT + index % VALUE_COLUMNS * VALUE_PITCH_X;
    const uint32_t top = VALUES_TOP + index / VALUE_COLUMNS * VALUE_PITCH_Y;
    const float most = study_gene_range(value).most;
    const chart area = {
        text, result->history, studied->plan.generations, left, top, VALUE_WIDTH, VALUE_HEIGHT,
        0,    (double)most};
    draw_band(&area, TRACE_LEAST, TRACE_MOST, index);
    draw_frame(&area);
    draw_line(&area, TRACE_CENTRE, index, BLUE);
    lam_write_text(text, "<circle cx=\"%u\" cy=\"%.1f\" r=\"4\" fill=\"%s\"/>\n",
                   left + VALUE_WIDTH, y_of(&area, (double)result->winner[index]), BLUE);
    char room[STUDY_NUMBER_LENGTH];
    for (int end = 0; end < 2; end++) {
        open_label(text, area.left - 6, end ? top + 9 : top + VALUE_HEIGHT, "end", GREY);
        write_escaped(text, study_value_text(value, end ? most : 0, room), 8);
        lam_write_text(text, "</text>\n");
    }
    open_label(text, area.left, area.top - 7, "start", "#212836");
    write_escaped(text, value->key, 26);
    lam_write_text(text, " = ");
    write_escaped(text, study_value_text(value, result->winner[index], room), 10);
    lam_write_text(text, "</text>\n");
}

void study_write_plot(const study *studied, const study_result *result, const char *title,
                      lam_writer *text) {
    const uint32_t rows = (studied->value_count + VALUE_COLUMNS - 1) / VALUE_COLUMNS;
    const uint32_t height = VALUES_TOP + rows * VALUE_PITCH_Y - 16;
    lam_write_text(text,
                   "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\" "
                   "viewBox=\"0 0 %d %u\" font-family=\"sans-serif\" font-size=\"12\" "
                   "stroke=\"none\">\n"
                   "<rect width=\"%d\" height=\"%u\" fill=\"white\"/>\n"
                   "<text x=\"%d\" y=\"34\" font-size=\"18\" fill=\"#212836\">",
                   WIDTH, height, WIDTH, height, WIDTH, height, LEFT);
    lam_writer heading = {0};
    lam_write_text(&heading, "%s: ", title);
    study_write_goal(studied, &heading);
    write_escaped(text, heading.failed ? title : (const char *)heading.bytes, 78);
    lam_writer_release(&heading);
    lam_write_text(text, "</text>\n");
    label(text, LEFT, 58, "start", GREY, study_verdict_text(result->verdict));
    draw_measure(studied, result, text);
    draw_judgement(&studied->measures[0], result, text);
    label(text, LEFT, VALUES_TOP - 34, "start", GREY,
          "Each value by generation: all that was tried, the centre of the better half, and the "
          "winner");
    for (uint32_t i = 0; i < studied->value_count; i++) {
        draw_value(studied, result, i, text);
    }
    lam_write_text(text, "</svg>\n");
}
