/* The shell turns a game into a program. The game describes itself in one shell_game:
 *
 *     int main(int count, char **arguments) {
 *         return shell_main(&asteroids, count, arguments);
 *     }
 *
 * The shell supplies the command line, the fixed step, the window and its keys, the title and
 * game-over phases, checkpoints, recordings, saves and the reports. docs/demos.md is its manual.
 *
 * A *match* is one game from its start to its end, with its AI. It may depend on nothing but its
 * shell_start, the shell_turn of each tick, the layer switches, and the files that its loader
 * gives: those are what is recorded. A *view* watches one match and never changes it, so it is free
 * to use any clock, maths or chance.
 */
#ifndef DEMOS_SHELL_SHELL_H
#define DEMOS_SHELL_SHELL_H

#include "input.h"
#include "report.h"
#include "setting.h"
#include "sound.h"

#include <lamina/addons/data.h>
#include <lamina/addons/inspector/words.h>
#include <lamina/addons/nats.h>
#include <lamina/addons/sdl.h>
#include <lamina/base/archive.h>
#include <lamina/core/world.h>

/* Everything here outlives the match. */
typedef struct shell_start {
    uint64_t seed;
    const char *brain; /* the AI that has the seat or waits for Tab: one of `brains`, or a path */
    const char *level; /* the path from --level, or NULL */
    const void *settings; /* the defaults, changed by the game's own options and --set */
    lam_world_def world;  /* seed, tick rate, threads and `on_report`; add the rest to a copy */

    const char *folder;         /* the game's `data_folder`, or the one from --data */
    lam_loader loader;          /* read every data file through this */
    const lam_field *overrides; /* the members of `settings` that --set gave */
    uint32_t override_count;
    lam_writer *faults; /* if not NULL: where files that stop the start leave lam_data_faults() */
    struct shell_session *session; /* the shell's own; may be NULL */
    size_t tuning_offset;          /* the game's */
    const char *numbers;           /* archetypes' own that --set gave, for lam_data_def.overrides */
} shell_start;

/* Puts those members, as they have been tuned since, over the tuning that a file gave. It fits a
 * lam_document_kind's `check`, with a shell_start for its `user`. */
void shell_start_override(void *user, lam_draft *draft, void *tuning);

typedef struct shell_turn {
    bool human;           /* has the player's seat in this tick; otherwise the AI has */
    const void *controls; /* the human's; zeroed while the AI has the seat */
    const void
        *arrivals; /* what the link's `receive` gave for this tick, now or when it was recorded */
    uint32_t arrival_size;
} shell_turn;

enum {
    SHELL_MAX_WORLDS = 4,
    SHELL_MAX_GAUGES = 8,
};

typedef struct shell_gauge {
    const char *name;
    double value; /* NaN while there is none */
} shell_gauge;

/* The rules and the AI. */
typedef struct shell_match_def {
    void *(*create)(const shell_start *start, lam_error *error); /* NULL on failure */
    void (*destroy)(void *match);

    /* One tick: the AI thinks, then the rules move. A failure ends the program with exit 1. */
    lam_status (*step)(void *match, const shell_turn *turn, lam_error *error);
    bool (*is_over)(const void *match);

    /* Hashes, saves or loads the state of game/ alone. Every `checkpoint_ticks` the shell saves it
     * and loads it straight back, so a load must also build the physics space anew. Report a
     * failure with lam_archive_fail(). */
    void (*transfer)(void *match, lam_archive *archive);

    /* Optional. Saves or loads what the AI keeps outside its world, such as the agents' handles.
     * Loading follows `transfer` and lam_world_restore(), on a match that was just created or, in a
     * rewind, at any later tick. */
    void (*transfer_ai)(void *match, lam_archive *archive);

    lam_world *(*world)(void *match);

    /* Optional. The match's files, which a window watches; and what follows each reload of them. */
    lam_data *(*data)(void *match);
    void (*reloaded)(void *match);

    /* Switches a layer for the player's side or, where that side lacks it, for all agents. Serves
     * --without and the number keys. Optional: otherwise it is switched for the whole world. A
     * failure leaves its reason in the world. */
    lam_status (*switch_layer)(void *match, const char *layer, bool on);

    void (*report)(const void *match, shell_report *report); /* the game's own --json keys */
    void (*trace)(const void *match, shell_trace *trace);    /* optional: this tick's rows */

    /* Optional, both or neither: what the AI carries from match to match, which --memory keeps in a
     * file. `recall` follows `create` if there is any, and `remember` appends it as a match ends.
     */
    lam_status (*recall)(void *match, const void *bytes, size_t size, lam_error *error);
    lam_status (*remember)(const void *match, lam_writer *bytes, lam_error *error);

    /* Optional. For the inspector: completes the first, which has `world` already, adds any other
     * worlds to the zeroed rest, and returns how many there are. */
    uint32_t (*inspected)(void *match, lam_inspected worlds[SHELL_MAX_WORLDS]);

    /* Optional, for the page Tune, on which a tuning value changes as by a reload. The first fills
     * in numbers to plot, the same ones each time. The second says why this match's rules ignore a
     * value, or gives NULL. The last names those, or groups of them, that count only at the start.
     */
    void (*gauges)(const void *match, shell_gauge gauges[SHELL_MAX_GAUGES]);
    const char *(*fixed)(const void *match, const char *name);
    const char *starting_values;
} shell_match_def;

/* From --nats and --channel. It outlives the match. */
typedef struct shell_link {
    lam_nats *nats;
    const char *channel; /* or NULL */
} shell_link;

typedef enum shell_link_health {
    SHELL_LINK_WAITING,
    SHELL_LINK_WORKING,
    SHELL_LINK_LOST,
} shell_link_health;

typedef struct shell_link_status {
    shell_link_health health;
    char headline[128]; /* each change of it goes to standard error too */
    char figures[128];
    char server[LAM_ERROR_LENGTH]; /* the shell's own: what is wrong there, if anything */
} shell_link_status;

/* For a game whose AI may run partly in another process. Whatever comes in reaches the match only
 * as a shell_turn's `arrivals`, so recordings, saves and rewinds hold it, and repeat with no
 * server. `receive` and `send` surround each tick that is played for the first time with --nats.
 * Neither may wait for the network, or change the match's state. Other ticks, or a load, may have
 * come between one such tick and the next. */
typedef struct shell_link_def {
    const char *help;  /* what --nats is for; NULL if the game has no use for it */
    const char *needs; /* the option without which a match has none: "--remote SIDE" */
    lam_status (*receive)(void *match, const shell_link *link, lam_writer *arrivals,
                          lam_error *error);
    void (*send)(void *match);
    /* For the screen, in a replay too. False if all of this match is in this process. */
    bool (*describe)(const void *match, shell_link_status *status);
} shell_link_def;

typedef enum shell_phase {
    SHELL_TITLE, /* the AI plays behind the title until Enter starts a match */
    SHELL_PLAYING,
    SHELL_OVER, /* the match has ended. It still ticks for the view, but nothing is recorded */
} shell_phase;

typedef struct shell_frame {
    shell_phase phase;
    float share;        /* 0 to 1: draw this far from the tick before the last to the last */
    double seconds;     /* on the wall clock, for blinking and the like */
    bool human;         /* has the seat */
    bool overlay;       /* F2: also draw what the AI knows and wants */
    bool watching;      /* --watch: show every side, and hide nothing */
    bool inspecting;    /* the inspector is open, and `watching` is then true as well */
    lam_camera *camera; /* for the function below */
} shell_frame;

/* A view's `draw` tells through which camera it shows the AI's world, for the inspector. */
static inline void shell_frame_note_camera(const shell_frame *frame, const lam_camera *camera) {
    if (frame->camera) {
        *frame->camera = *camera;
    }
}

enum {
    SHELL_BAR_HEIGHT = 34 /* screen units along the bottom, where the shell shows the layers */
};

/* The picture and the sound. A headless run makes a view only for --screenshot. */
typedef struct shell_view_def {
    /* NULL on failure, which is taken for a lack of memory unless `error` says otherwise. Art that
     * it reads through the match's loader is not recorded. */
    void *(*create)(const void *match, lam_error *error);
    void (*destroy)(void *view);

    /* After each tick: keep poses to draw between, move particles, and start sounds. */
    void (*watch)(void *view, const void *match, shell_audio *audio);

    /* Optional. Once a frame, paused or not: move the camera, select units, queue orders. */
    void (*interact)(void *view, const void *match, const shell_input *input, float seconds);

    /* Before each tick in which a human has the seat: fill the zeroed controls. */
    void (*read_controls)(void *view, const shell_input *input, void *controls);

    /* Clears the canvas and draws the scene, the score and the like. In SHELL_TITLE and SHELL_OVER
     * it also draws its title or result, in the top 60% of the screen; the shell puts the prompts
     * below that, and its help and notices on top. */
    void (*draw)(void *view, const void *match, lam_canvas *canvas, const shell_frame *frame);

    /* Optional. Escape was pressed in play: returns whether that cancelled something, in which case
     * the shell does not pause. */
    bool (*cancel)(void *view);

    /* Screen units below the top, and above the shell's bar, that its notices keep clear of. */
    float top_margin, bottom_margin;

    /* Optional. Moves the camera to a place in the AI's world, for the inspector. */
    void (*look_at)(void *view, const void *match, lam_vec2 place);

    /* Optional. Whether its own panels lie at a point of the screen, so that a click there is the
     * game's even while the inspector is open. */
    bool (*covers)(const void *view, lam_vec2 point);

    bool previews; /* a choice on the title starts the match behind it anew, so that it shows */

    /* Optional. The match has leapt to another tick: drop what was kept of earlier ticks, but not
     * the player's camera and choices. Without it the view is made anew. */
    void (*leapt)(void *view, const void *match);
} shell_view_def;

enum {
    SHELL_MAX_LAG = 1 /* seconds */
};

/* What the command line asks of --lessons. */
typedef struct shell_course {
    const char
        *teacher; /* a brain whose advice is written in place of what the seat did; or NULL */
    double lag;   /* seconds from a sight to the answer to it; negative if not given */
    bool mirror;  /* each lesson is written again with left and right exchanged */
} shell_course;

/* Optional, all or none: examples for `lamina train`, which --lessons writes. Like a view, this
 * watches one match and never changes it. It is made anew when the match goes on from its past. */
typedef struct shell_lessons_def {
    void *(*create)(const void *match, const shell_course *course, lam_error *error);
    void (*destroy)(void *lessons);
    const char *(*column)(uint32_t index); /* those after `time`, from 0 until NULL */
    /* After each tick: adds any number of rows. */
    lam_status (*watch)(void *lessons, const void *match, const shell_turn *turn, shell_trace *rows,
                        lam_error *error);
} shell_lessons_def;

typedef struct shell_brain {
    const char *name;
    const char *help;
} shell_brain;

typedef struct shell_game {
    const char *name;          /* "asteroids", as in --json and recordings */
    const char *title;         /* "Asteroids" */
    const char *summary;       /* one sentence for --help */
    uint32_t tick_rate;        /* 60 */
    uint32_t checkpoint_ticks; /* ten seconds' worth */
    /* A headless run with no --seconds stops after this long, if the match has not ended; 3,600. */
    uint32_t longest_seconds;
    const char *level_help; /* what --level takes; NULL if the game has no levels */

    const shell_brain *brains; /* all but "human". The first is the default, "layered" */
    uint32_t brain_count;

    const void *default_settings; /* one struct, which the next two lists point into */
    size_t settings_size;
    const shell_setting *options; /* --NAME VALUE */
    uint32_t option_count;
    const shell_setting *tuning; /* --set NAME=VALUE */
    uint32_t tuning_count;

    /* Where its data files are, from the project's root. They are installed under the game's name.
     */
    const char *data_folder;
    /* In place of `tuning`, if that is read from the folder's tuning.yaml: the file's form, and
     * where in the settings such a struct lies. Its keys, joined by dots, are those of --set. */
    const lam_form *tuning_form;
    size_t tuning_offset;

    const lam_table *controls;     /* what a human can do in one tick, lists of orders included */
    const shell_binding *bindings; /* these are the on-screen help too */
    uint32_t binding_count;
    const char *const *help_lines; /* hints shown below the keys, of up to 100 letters each */
    uint32_t help_line_count;

    shell_match_def match;
    shell_view_def view;
    shell_link_def link;
    shell_lessons_def lessons;
} shell_game;

/* Returns the exit status: 0 if the run completed, 1 for a bad file or failed run, 2 for bad usage.
 * What a library prints to standard output while a match is created is discarded. */
int shell_main(const shell_game *game, int count, char **arguments);

#endif
