#include "lessons.h"

#include "ai/radar.h"
#include "match.h"

#include <string.h>

enum {
    ROW_TICKS = 3, /* between rows: those of neighbouring ticks would teach the same */
    KEPT_VIEWS = SHELL_MAX_LAG * MODEL_TICK_RATE + 2,
};

/* Seconds from a sight to a human's answer to it, unless --lag says otherwise. */
static const double HUMAN_LAG = 0.2;

typedef struct notebook {
    shell_course course;
    assembly *teacher; /* who watches the same game, and whose controls go nowhere; or NULL */
    lam_data *files;

    /* The newest views, by tick, of one ship under one hand. */
    radar_view views[KEPT_VIEWS];
    uint32_t count;
    uint32_t ship;
    bool human;
} notebook;

static void destroy(void *data) {
    notebook *notes = data;
    lam_data_destroy(notes->files);
    assembly_destroy(notes->teacher);
    lam_release(NULL, notes, 1, sizeof *notes);
}

static void take_tuning(void *data, lam_draft *draft, void *tuning) {
    (void)draft;
    *(game_tuning *)tuning = *game_tuning_of(data);
}

static bool hire_teacher(notebook *notes, const asteroids_match *match, lam_error *error) {
    const shell_start *start = &match->start;
    notes->teacher = assembly_create(&(lam_world_def){.seed = start->seed}, error);
    if (!notes->teacher) {
        return false;
    }
    const documents_def def = {
        {assembly_world(notes->teacher), start->loader}, start->folder, take_tuning, match->game};
    notes->files = documents_open(&def, error);
    return notes->files &&
           assembly_load(notes->teacher, notes->files, start->folder, notes->course.teacher, error);
}

static void *create(const void *match, const shell_course *course, lam_error *error) {
    notebook *notes = lam_allocate(NULL, 1, sizeof *notes);
    if (!notes) {
        lam_error_set(error, LAM_NO_MEMORY, "there is no memory for the lessons");
        return NULL;
    }
    notes->course = *course;
    if (course->teacher && !hire_teacher(notes, match, error)) {
        destroy(notes);
        return NULL;
    }
    return notes;
}

static const char *column(uint32_t index) {
    static const char *const controls[] = {"thrust", "turn", NULL};
    return index < RADAR_VALUES ? radar_table()->fields[index].name
                                : controls[index - RADAR_VALUES];
}

static void add_row(shell_trace *rows, const radar_view *view, float thrust, float turn) {
    float values[RADAR_VALUES + 2];
    memcpy(values, view, sizeof *view);
    values[RADAR_VALUES] = model_lever(thrust);
    values[RADAR_VALUES + 1] = model_lever(turn);
    shell_trace_add_values(rows, values, LAM_COUNT(values));
}

/* Calm moments are left out: they are most of a game, and would teach a pupil to do nothing. */
static void add_lesson(const notebook *notes, const game_observation *seen, const radar_view *view,
                       game_ship_controls done, shell_trace *rows) {
    if (seen->tick % ROW_TICKS != 0 || seen->invulnerable_ticks > 0 || !radar_is_alarming(view)) {
        return;
    }
    add_row(rows, view, done.thrust, done.turn);
    if (notes->course.mirror) {
        const radar_view mirrored = radar_mirror(view);
        add_row(rows, &mirrored, done.thrust, -done.turn);
    }
}

static lam_status ask_teacher(notebook *notes, const game_observation *seen, shell_trace *rows,
                              lam_error *error) {
    game_controls advice = {0};
    lam_status status = assembly_observe(notes->teacher, seen, error);
    if (status == LAM_OK) {
        status = assembly_think(notes->teacher, &(assembly_seat){0}, &advice, error);
    }
    if (status == LAM_OK && seen->ship) {
        const radar_view view = radar_scan(seen);
        add_lesson(notes, seen, &view, advice.ship, rows);
    }
    return status;
}

static lam_status watch(void *data, const void *played, const shell_turn *turn, shell_trace *rows,
                        lam_error *error) {
    notebook *notes = data;
    const asteroids_match *match = played;
    const game_observation seen = game_observe(match->game);
    if (notes->teacher) {
        return ask_teacher(notes, &seen, rows, error);
    }
    if (!seen.ship) {
        return LAM_OK;
    }
    if (seen.ship->id != notes->ship || turn->human != notes->human) {
        notes->count = 0;
        notes->ship = seen.ship->id;
        notes->human = turn->human;
    }
    const double lag = notes->course.lag >= 0 ? notes->course.lag : turn->human ? HUMAN_LAG : 0;
    /* This tick's controls answer the field as the tick before left it, at the soonest. */
    const uint32_t age = 1 + (uint32_t)(lag * MODEL_TICK_RATE + 0.5);
    if (notes->count >= age) {
        /* A human's own, and not what the shield assist made of them. */
        const match_controls *human = turn->controls;
        add_lesson(notes, &seen, &notes->views[(notes->count - age) % KEPT_VIEWS],
                   turn->human ? human->ship : match->flown, rows);
    }
    notes->views[notes->count++ % KEPT_VIEWS] = radar_scan(&seen);
    return LAM_OK;
}

shell_lessons_def lessons_functions(void) {
    return (shell_lessons_def){create, destroy, column, watch};
}
