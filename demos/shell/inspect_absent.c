/* A build without the inspector add-on. */
#include "inspect.h"
#include "why.h"

lam_status shell_inspect_begin(shell_run *run) {
    return run->options.inspect
               ? lam_error_set(&run->error, LAM_UNSUPPORTED, "this build leaves out the inspector")
               : LAM_OK;
}

void shell_inspect_end(shell_run *run) {
    (void)run;
}

lam_status shell_inspect_attach(shell_run *run) {
    (void)run;
    return LAM_OK;
}

void shell_inspect_detach(shell_run *run) {
    (void)run;
}

void shell_inspect_after_tick(shell_run *run) {
    (void)run;
}

lam_status shell_inspect_open(shell_run *run) {
    (void)run;
    return LAM_OK;
}

bool shell_inspect_handle(shell_run *run, const SDL_Event *event) {
    (void)run;
    (void)event;
    return false;
}

bool shell_inspect_share_pause(shell_run *run, bool paused) {
    (void)run;
    return paused;
}

bool shell_inspect_wants_step(shell_run *run) {
    (void)run;
    return false;
}

lam_canvas *shell_inspect_page(const shell_run *run) {
    return run->canvas;
}

lam_status shell_inspect_fit(shell_run *run, shell_devices *devices) {
    (void)run;
    (void)devices;
    return LAM_OK;
}

lam_canvas *shell_inspect_draw(shell_run *run, const shell_hud *hud) {
    shell_draw_frame(run, hud);
    return run->canvas;
}

void shell_inspect_title(const shell_run *run, lam_writer *title) {
    (void)run;
    (void)title;
}

void shell_inspect_leave_renderer(shell_run *run) {
    (void)run;
}

lam_status shell_answer_questions(shell_run *run) {
    return lam_error_set(&run->error, LAM_UNSUPPORTED,
                         "this build leaves out the inspector, which --why needs");
}
