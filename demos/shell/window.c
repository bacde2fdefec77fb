/* Playing in a window: the loop, the phases and the shell's own keys. */
#include "commands.h"
#include "inspect.h"
#include "parse.h"
#include "rewind.h"
#include "screen.h"
#include "synth.h"

#include <lamina/base/number.h>

#include <string.h>
#include <time.h>

/* A longer frame slows the game down rather than make it leap. */
#define LONGEST_FRAME 0.1
/* Keeps the loop from spinning where the display does not pace it. */
#define SHORTEST_FRAME 0.004
#define NOTICE_SECONDS 2.2
#define WARNING_SECONDS 8
/* An edit counts once two looks agree, so it shows within half a second. */
#define POLL_SECONDS 0.2

enum {
    SLOWEST = 8,
    FASTEST = 16,
};

typedef struct window {
    shell_run *run;
    shell_screen screen;
    shell_devices devices;
    shell_audio audio;
    bool has_audio;
    shell_hud hud;
    uint64_t seed; /* the latest that was made up */
    double owed;   /* ticks */
    double next_poll;
    bool quitting;
} window;

static double clock_seconds(void) {
    return (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
}

static void notify(window *self, const char *first, const char *second) {
    lam_format(self->hud.notice, sizeof self->hud.notice, "%s%s", first, second);
    self->hud.notice_until = self->hud.frame.seconds + NOTICE_SECONDS;
}

static lam_status begin(window *self, shell_phase phase, bool human) {
    shell_run *run = self->run;
    const shell_options *options = &run->options;
    const bool fixed = options->seed_given || options->replay || options->load;
    self->hud.paused = self->hud.help = false;
    self->hud.speedup = 1;
    self->owed = 0;
    run->audio = NULL;
    run->next.human = human;
    shell_devices_forget(&self->devices);
    return shell_run_begin(run, phase, fixed ? options->recipe.seed : ++self->seed);
}

static lam_status tick(window *self) {
    shell_run *run = self->run;
    shell_input input;
    shell_devices_read(&self->devices, SHELL_EACH_TICK, &input);
    SDL_memset(run->next.controls, 0, run->game.controls->size);
    if (run->next.human && run->phase == SHELL_PLAYING && !run->options.replay) {
        run->game.view.read_controls(run->view, &input, run->next.controls);
    }
    const bool audible = self->has_audio && !self->hud.muted && run->phase != SHELL_TITLE;
    run->audio = audible ? &self->audio : NULL;
    return shell_run_tick(run);
}

/* Moves on from a match that has ended. */
static lam_status settle_phase(window *self) {
    shell_run *run = self->run;
    if (run->phase == SHELL_OVER || !shell_run_is_done(run)) {
        return LAM_OK;
    }
    if (run->phase == SHELL_TITLE) {
        const bool help = self->hud.help;
        const lam_status status = begin(self, SHELL_TITLE, false);
        self->hud.help = help;
        return status;
    }
    /* Whoever is inspecting a replay may want to go back from its end. */
    if (run->last_tick != UINT32_MAX && shell_inspect_page(run) != run->canvas) {
        self->hud.paused = true;
        return LAM_OK;
    }
    self->quitting = self->quitting || run->last_tick != UINT32_MAX;
    self->hud.speedup = 1;
    return shell_run_end(run);
}

static lam_status advance(window *self) {
    shell_run *run = self->run;
    if (self->quitting) {
        return LAM_OK;
    }
    /* A seek may have led to the end. */
    if (run->phase != SHELL_OVER && shell_run_is_done(run)) {
        return settle_phase(self);
    }
    const bool was_past = shell_rewind_is_past(run);
    if (tick(self) != LAM_OK) {
        return LAM_FAILED;
    }
    if (was_past && !shell_rewind_is_past(run) && run->next.human && !run->options.replay &&
        !shell_run_is_done(run)) {
        self->hud.paused = true;
        notify(self, "The recorded ticks end here: you have control", "");
    }
    return settle_phase(self);
}

static void set_paused(window *self, bool paused) {
    self->hud.paused = paused;
    shell_devices_forget(&self->devices);
}

static void interact(window *self, double seconds) {
    const shell_run *run = self->run;
    shell_input input;
    shell_devices_read(&self->devices, SHELL_EACH_FRAME, &input);
    input.commands = run->next.human && run->phase == SHELL_PLAYING && !run->options.replay;
    if (run->game.view.interact) {
        run->game.view.interact(run->view, run->session.match, &input, (float)seconds);
    }
}

/* The view first hears of the keys that came before the Escape. */
static bool view_cancels(window *self) {
    const shell_run *run = self->run;
    if (!run->game.view.cancel) {
        return false;
    }
    interact(self, 0);
    return run->game.view.cancel(run->view);
}

static void change_pace(shell_hud *hud, bool faster) {
    uint32_t *undone = faster ? &hud->slowdown : &hud->speedup;
    uint32_t *done = faster ? &hud->speedup : &hud->slowdown;
    if (*undone > 1) {
        *undone /= 2;
    } else if (*done < (faster ? FASTEST : SLOWEST)) {
        *done *= 2;
    }
    hud->notice_until = 0;
}

static lam_status go_back(window *self) {
    const shell_phase phase = self->run->phase;
    if (self->hud.help) {
        self->hud.help = false;
        shell_devices_forget(&self->devices);
    } else if (phase == SHELL_PLAYING && view_cancels(self)) {
        return LAM_OK;
    } else if (phase == SHELL_PLAYING && !self->hud.paused) {
        set_paused(self, true);
    } else if (phase == SHELL_TITLE || !self->hud.has_title) {
        self->quitting = true;
    } else {
        return begin(self, SHELL_TITLE, false);
    }
    return LAM_OK;
}

static lam_status hand_over(window *self) {
    shell_run *run = self->run;
    if (run->phase != SHELL_PLAYING) {
        return begin(self, SHELL_PLAYING, false);
    }
    run->next.human = !run->next.human;
    self->hud.speedup = 1;
    notify(self, run->next.human ? "You have control" : "The AI has control", "");
    return LAM_OK;
}

static void toggle_layer(window *self, uint32_t place) {
    shell_run *run = self->run;
    uint32_t used[LAM_MAX_LAYERS];
    if (place < shell_session_used_layers(&run->session, used)) {
        const uint32_t index = used[place];
        const char *name = shell_session_layer(&run->session, index);
        run->next.layers_off ^= 1U << index;
        notify(self, name, run->next.layers_off >> index & 1 ? " is off" : " is on");
    }
}

/* The match behind the title has read its settings, so a choice shows only in the next. */
static lam_status use_menu(window *self, command order) {
    shell_run *run = self->run;
    shell_hud *hud = &self->hud;
    const shell_setting *option = shell_menu_row(&run->game, hud->row);
    if (run->phase != SHELL_TITLE || hud->help || hud->paused || !option) {
        return LAM_OK;
    }
    if (order == ROW_ABOVE) {
        hud->row -= hud->row > 0;
    } else if (order == ROW_BELOW) {
        hud->row += shell_menu_row(&run->game, hud->row + 1) != NULL;
    } else {
        shell_setting_turn(option, run->options.recipe.settings, order == CHOICE_AFTER);
        run->options.recipe.rechosen = true;
        return run->game.view.previews ? begin(self, SHELL_TITLE, false) : LAM_OK;
    }
    return LAM_OK;
}

static void complain(window *self, const char *first) {
    fprintf(stderr, "lamina-%s: %s\n", self->run->game.name, self->run->error.message);
    /* The reason follows the path, which would fill the notice. */
    const char *reason = strstr(self->run->error.message, "': ");
    notify(self, first, reason ? reason + 3 : self->run->error.message);
    self->hud.notice_until = self->hud.frame.seconds + WARNING_SECONDS;
}

static void save_game(window *self) {
    shell_run *run = self->run;
    char path[SHELL_PATH_LENGTH];
    if (run->phase != SHELL_PLAYING) {
        notify(self, "There is no game to save", "");
    } else if (shell_quick_save_path(&run->game, path, &run->error) != LAM_OK ||
               shell_session_save(&run->session, path, &run->error) != LAM_OK) {
        complain(self, "Not saved: ");
    } else {
        notify(self, "Saved. F9 loads it", "");
    }
}

static lam_status load_game(window *self) {
    shell_run *run = self->run;
    char path[SHELL_PATH_LENGTH];
    bool refused = true;
    lam_status status = shell_quick_save_path(&run->game, path, &run->error);
    if (status == LAM_OK && !shell_file_exists(path)) {
        notify(self, "There is no saved game. F5 saves one", "");
        return LAM_OK;
    }
    run->audio = NULL;
    status = status == LAM_OK ? shell_run_load(run, path, &refused) : status;
    if (refused) {
        complain(self, "Not loaded: ");
        return LAM_OK;
    }
    self->hud.help = false;
    self->hud.speedup = 1;
    self->owed = 0;
    set_paused(self, run->next.human);
    notify(self, run->recording.fell_back ? "Loaded, but the game has changed since" : "Loaded",
           "");
    return status == LAM_OK ? settle_phase(self) : status;
}

static lam_status obey(window *self, command order) {
    shell_hud *hud = &self->hud;
    const bool playing = self->run->phase == SHELL_PLAYING;
    if (self->run->options.replay && (order == HAND_OVER || order == LOAD || order >= LAYER)) {
        notify(self, "A replay cannot be changed", "");
        return LAM_OK;
    }
    if ((order == HAND_OVER || order >= LAYER) && shell_rewind_is_past(self->run)) {
        notify(self, "This is the past: resume from here first, in the inspector", "");
        return LAM_OK;
    }
    switch (order) {
    case NOTHING:
        break;
    case START:
    case START_OR_PAUSE:
        if (!playing) {
            return begin(self, SHELL_PLAYING, true);
        }
        set_paused(self, order == START_OR_PAUSE && !hud->paused && !hud->help);
        hud->help = false;
        break;
    case BACK:
        return go_back(self);
    case QUIT:
        self->quitting = true;
        break;
    case HAND_OVER:
        return hand_over(self);
    case PAUSE:
        set_paused(self, !hud->paused);
        break;
    case STEP:
        hud->paused = true;
        return advance(self);
    case SLOW:
        hud->slowdown = hud->slowdown < SLOWEST ? hud->slowdown * 2 : 1;
        hud->speedup = 1;
        hud->notice_until = 0;
        break;
    case SLOWER:
    case FASTER:
        change_pace(hud, order == FASTER);
        break;
    case HELP:
        hud->help = !hud->help;
        shell_devices_forget(&self->devices);
        break;
    case MUTE:
        hud->muted = !hud->muted;
        notify(self, self->has_audio ? "Sound is " : "There is no sound device",
               self->has_audio ? (hud->muted ? "off" : "on") : "");
        break;
    case OVERLAY:
        hud->frame.overlay = !hud->frame.overlay;
        break;
    case FULLSCREEN:
        shell_screen_toggle_fullscreen(&self->screen);
        break;
    case SAVE:
        save_game(self);
        break;
    case LOAD:
        return load_game(self);
    case ROW_ABOVE:
    case ROW_BELOW:
    case CHOICE_BEFORE:
    case CHOICE_AFTER:
        return use_menu(self, order);
    default:
        toggle_layer(self, (uint32_t)order - LAYER);
    }
    return LAM_OK;
}

static lam_status handle(window *self, const SDL_Event *event) {
    shell_run *run = self->run;
    command order = event->type == SDL_QUIT ? QUIT : NOTHING;
    bool insists = order == QUIT;
    if (event->type == SDL_KEYDOWN) {
        order = shell_key_command(&event->key);
        const bool is_arrow = order >= ROW_ABOVE && order <= CHOICE_AFTER;
        insists = is_arrow
                      ? run->phase == SHELL_TITLE
                      : order == QUIT || (order != NOTHING && event->key.keysym.mod & KMOD_ALT);
    } else if (event->type == SDL_CONTROLLERBUTTONDOWN) {
        order = shell_pad_command(event->cbutton.button);
    } else if (event->type == SDL_CONTROLLERDEVICEADDED) {
        notify(self, "Gamepad connected", "");
    }
    const bool walked_away =
        event->type == SDL_CONTROLLERDEVICEREMOVED ||
        (event->type == SDL_WINDOWEVENT && event->window.event == SDL_WINDOWEVENT_MINIMIZED);
    if (walked_away && run->phase == SHELL_PLAYING && run->next.human && !run->options.replay) {
        set_paused(self, true);
    }
    if (!insists && shell_inspect_handle(run, event)) {
        return LAM_OK;
    }
    const bool taken = !insists && shell_devices_handle(&self->devices, event);
    return taken && run->phase == SHELL_PLAYING ? LAM_OK : obey(self, order);
}

static void name_window(const window *self) {
    const shell_run *run = self->run;
    const char *state = run->options.replay ? "replay" : run->next.human ? "human" : "AI";
    if (run->phase != SHELL_PLAYING) {
        state = run->phase == SHELL_TITLE ? "press Enter" : "game over";
    }
    lam_writer title = {0};
    lam_write_text(&title, "%s - %s", run->game.title, state);
    for (uint32_t i = 0; i < LAM_MAX_LAYERS; i++) {
        if (run->next.layers_off >> i & 1) {
            lam_write_text(&title, ", no %s", shell_session_layer(&run->session, i));
        }
    }
    lam_write_text(&title, "%s%s", self->hud.paused ? ", paused" : "",
                   self->hud.help ? ", help" : "");
    lam_write_text(&title, "%s", shell_session_is_broken(&run->session) ? ", broken file" : "");
    shell_inspect_title(run, &title);
    if (!title.failed) {
        shell_screen_set_title(&self->screen, (const char *)title.bytes);
    }
    lam_writer_release(&title);
}

static lam_status draw(window *self) {
    shell_run *run = self->run;
    shell_frame *frame = &self->hud.frame;
    /* A match that the clock ended has no result to show. */
    const bool stopped = run->phase == SHELL_OVER && !run->game.match.is_over(run->session.match);
    frame->phase = stopped ? SHELL_PLAYING : run->phase;
    frame->share = self->quitting || self->hud.paused ? 1 : (float)self->owed;
    frame->human = run->next.human;
    if (lam_canvas_show(shell_inspect_draw(run, &self->hud), self->screen.renderer, &run->error) !=
            LAM_OK ||
        run->is_lost) {
        return LAM_FAILED;
    }
    SDL_RenderPresent(self->screen.renderer);
    name_window(self);
    return LAM_OK;
}

static lam_status watch_files(window *self) {
    shell_run *run = self->run;
    const double now = self->hud.frame.seconds;
    lam_status status = LAM_OK;
    if (now >= self->next_poll) {
        self->next_poll = now + POLL_SECONDS;
        status = shell_run_poll(run, &(lam_data_outcome){LAM_DATA_UNCHANGED});
    }
    if (run->has_reloaded) {
        run->has_reloaded = false;
        notify(self, "Reloaded", "");
    }
    if (run->session.has_news) {
        run->session.has_news = false;
        self->hud.warnings_until = now + WARNING_SECONDS;
    }
    return status;
}

static lam_status play_frame(window *self, double seconds) {
    shell_run *run = self->run;
    lam_status status = LAM_OK;
    for (SDL_Event event; status == LAM_OK && !self->quitting && SDL_PollEvent(&event);) {
        status = handle(self, &event);
    }
    if (status != LAM_OK || watch_files(self) != LAM_OK ||
        shell_screen_fit(&self->screen, shell_inspect_page(run), &self->devices, &run->error) !=
            LAM_OK ||
        shell_inspect_fit(run, &self->devices) != LAM_OK) {
        return LAM_FAILED;
    }
    interact(self, seconds);
    self->hud.paused = shell_inspect_share_pause(run, self->hud.paused);
    status = shell_inspect_wants_step(run) ? advance(self) : LAM_OK;
    if (!self->hud.paused && !(self->hud.help && run->phase == SHELL_PLAYING)) {
        self->owed += seconds * run->game.tick_rate * self->hud.speedup / self->hud.slowdown;
    }
    while (status == LAM_OK && self->owed >= 1) {
        self->owed--;
        status = advance(self);
        /* A breakpoint stops the game on its very tick. */
        self->hud.paused = shell_inspect_share_pause(run, self->hud.paused);
        self->owed = self->hud.paused ? 0 : self->owed;
    }
    return status == LAM_OK ? draw(self) : status;
}

static lam_status play(window *self) {
    const shell_options *options = &self->run->options;
    if (begin(self, self->hud.has_title ? SHELL_TITLE : SHELL_PLAYING,
              options->human && !self->hud.has_title) != LAM_OK ||
        settle_phase(self) != LAM_OK || shell_inspect_open(self->run) != LAM_OK) {
        return LAM_FAILED;
    }
    /* A loaded game gives the player time to find the keys. */
    self->hud.paused = options->load && self->run->next.human;
    const double began = clock_seconds();
    lam_status status = LAM_OK;
    do {
        const double now = clock_seconds() - began;
        const double seconds = fmin(now - self->hud.frame.seconds, LONGEST_FRAME);
        self->hud.frame.seconds = now;
        status = play_frame(self, seconds);
        if (clock_seconds() - began - now < SHORTEST_FRAME) {
            SDL_Delay((uint32_t)(SHORTEST_FRAME * 1000));
        }
    } while (status == LAM_OK && !self->quitting);
    return status;
}

lam_status shell_run_window(shell_run *run) {
    const shell_options *options = &run->options;
    window self = {
        .run = run,
        .hud = {.frame = {.overlay = options->overlay, .watching = options->watch},
                .interactive = true,
                .muted = options->mute,
                .has_title = !options->brain_given && options->seconds < 0 && !options->replay &&
                             !options->load && !options->watch && !options->nats,
                .slowdown = 1},
        .seed = (uint64_t)time(NULL) % 1000000000,
    };
    if (shell_devices_bind(&self.devices, run->game.bindings, run->game.binding_count,
                           &run->error) != LAM_OK) {
        return LAM_FAILED;
    }
    lam_status status = shell_screen_open(&self.screen, run->game.title, options, &run->error);
    if (status == LAM_OK) {
        self.has_audio = shell_audio_open(&self.audio);
        status = play(&self);
        shell_audio_close(&self.audio);
    }
    run->audio = NULL;
    lam_canvas_leave_renderer(run->canvas);
    shell_inspect_leave_renderer(run);
    shell_screen_close(&self.screen);
    return status;
}
