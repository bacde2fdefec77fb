/* The inspector's share of the window and of its events. */
#include "inspection.h"

/* The game's canvas is never made smaller than this many pixels a side. */
#define LEAST_SCENE 16.0f
#define VEIL 0.25f

static bool is_open(const shell_run *run) {
    const shell_inspection *self = run->inspection;
    return self && self->page && lam_inspector_is_open(self->inspector);
}

lam_canvas *shell_inspect_page(const shell_run *run) {
    return is_open(run) ? run->inspection->page : run->canvas;
}

/* The game's screen units in one of the page's. */
static float scene_scale(const shell_run *run) {
    return lam_canvas_density(run->inspection->page) / lam_canvas_density(run->canvas);
}

lam_status shell_inspect_fit(shell_run *run, shell_devices *devices) {
    shell_inspection *self = run->inspection;
    if (!self) {
        return LAM_OK;
    }
    self->has_scene = is_open(run);
    if (devices) {
        self->pointer_unit = devices->pointer_unit;
        devices->pointer_origin = lam_vec2_make(0, 0);
    }
    if (!self->has_scene) {
        return LAM_OK;
    }
    lam_vec2 most;
    self->screen = lam_canvas_use_screen(self->page);
    lam_inspector_free_area(self->inspector, self->screen, &self->corner, &most);
    const lam_vec2 size =
        lam_vec2_scale(lam_vec2_subtract(most, self->corner), lam_canvas_density(self->page));
    if (lam_canvas_resize(run->canvas, (uint32_t)lam_max(size.x + 0.5f, LEAST_SCENE),
                          (uint32_t)lam_max(size.y + 0.5f, LEAST_SCENE), &run->error) != LAM_OK) {
        return run->error.status;
    }
    const lam_vec2 scene = lam_canvas_use_screen(run->canvas);
    if (devices) {
        /* On the panels it would count as beyond the edge, and scroll a map. */
        devices->has_pointer &= devices->pointer.x < scene.x && devices->pointer.y < scene.y;
        devices->screen = scene;
        devices->pointer_unit *= scene_scale(run);
        devices->pointer_origin = lam_vec2_scale(self->corner, scene_scale(run));
    }
    return LAM_OK;
}

/* The game's camera, as it lies on the page. */
static bool use_camera(const shell_run *run) {
    const shell_inspection *self = run->inspection;
    lam_camera camera = self->camera;
    if (camera.port_most.x == 0 && camera.port_most.y == 0) {
        camera.port_most = lam_canvas_use_screen(run->canvas);
    }
    camera.port_least = lam_vec2_advance(self->corner, camera.port_least, 1 / scene_scale(run));
    camera.port_most = lam_vec2_advance(self->corner, camera.port_most, 1 / scene_scale(run));
    return lam_canvas_set_camera(self->page, &camera);
}

/* The axes are measured over a long way, as the origin may be far off the page. */
static void tell_view(const shell_inspection *self) {
    const float far = 1024;
    const lam_vec2 origin = lam_canvas_to_screen(self->page, lam_vec2_make(0, 0));
    const lam_vec2 x = lam_canvas_to_screen(self->page, lam_vec2_make(far, 0));
    const lam_vec2 y = lam_canvas_to_screen(self->page, lam_vec2_make(0, far));
    lam_inspector_set_view(self->inspector, origin,
                           lam_vec2_scale(lam_vec2_subtract(x, origin), 1 / far),
                           lam_vec2_scale(lam_vec2_subtract(y, origin), 1 / far));
}

/* Through a veil, so that thin pale lines show against a bright scene. */
static void draw_over_scene(const shell_run *run, const lam_draw *draw) {
    shell_inspection *self = run->inspection;
    lam_vec2 size = lam_canvas_use_screen(run->canvas);
    size.y -= SHELL_BAR_HEIGHT;
    lam_canvas_use_screen(self->page);
    lam_canvas_fill_rectangle(self->page, self->corner,
                              lam_vec2_advance(self->corner, size, 1 / scene_scale(run)), 0,
                              lam_color_fade(SHELL_NIGHT, VEIL));
    if (use_camera(run)) {
        tell_view(self);
        lam_inspector_draw_world(self->inspector, draw);
    }
}

lam_canvas *shell_inspect_draw(shell_run *run, const shell_hud *hud) {
    shell_inspection *self = run->inspection;
    if (!self || !self->has_scene) {
        shell_draw_frame(run, hud);
        return run->canvas;
    }
    lam_vec2 place;
    if (lam_inspector_wants_to_see(self->inspector, &place) && run->game.view.look_at) {
        run->game.view.look_at(run->view, run->session.match, place);
    }
    shell_hud shown = *hud;
    shown.frame.watching = true;
    shown.frame.inspecting = true;
    shown.frame.camera = &self->camera;
    shell_draw_frame(run, &shown);

    const lam_draw draw = lam_canvas_draw_mono(self->page);
    lam_canvas_clear(self->page, SHELL_NIGHT);
    lam_canvas_use_screen(self->page);
    lam_canvas_paste(self->page, run->canvas, self->corner);
    if (!hud->help) {
        draw_over_scene(run, &draw);
    }
    lam_inspector_draw_screen(self->inspector, &draw, lam_canvas_use_screen(self->page));
    shell_draw_notices(run, hud, self->page,
                       lam_vec2_scale(lam_canvas_use_screen(run->canvas), 1 / scene_scale(run)));
    return self->page;
}

void shell_inspect_title(const shell_run *run, lam_writer *title) {
    if (!is_open(run)) {
        return;
    }
    lam_inspected worlds[SHELL_MAX_WORLDS];
    uint32_t world = 0;
    const lam_agent agent = lam_inspector_chosen(run->inspection->inspector, &world);
    lam_write_text(title, ", %s", lam_inspector_page(run->inspection->inspector));
    if (world < shell_inspected_worlds(run, worlds) && !lam_agent_is_null(agent)) {
        lam_write_text(title, ": ");
        lam_words_agent(&worlds[world], agent, title);
    }
}

void shell_inspect_leave_renderer(shell_run *run) {
    if (run->inspection && run->inspection->page) {
        lam_canvas_leave_renderer(run->inspection->page);
    }
}

static bool is_on_games_panel(const shell_run *run, lam_vec2 point) {
    const shell_inspection *self = run->inspection;
    if (!self->has_scene || !run->game.view.covers) {
        return false;
    }
    const lam_vec2 size = lam_canvas_use_screen(run->canvas);
    const lam_vec2 at = lam_vec2_scale(lam_vec2_subtract(point, self->corner), scene_scale(run));
    return at.x < size.x && at.y < size.y && run->game.view.covers(run->view, at);
}

bool shell_inspect_covers(void *user, lam_vec2 point) {
    const shell_run *run = user;
    if (!run->inspection->has_scene) {
        return false;
    }
    const float foot = lam_canvas_use_screen(run->canvas).y - SHELL_BAR_HEIGHT;
    return (point.y - run->inspection->corner.y) * scene_scale(run) > foot ||
           is_on_games_panel(run, point);
}

/* One who plays with the pointer must still select and place, so a click in the scene does both. */
static bool shares_with_game(const shell_run *run, const lam_input *input) {
    shell_inspection *self = run->inspection;
    if (input->kind == LAM_INPUT_PRESS) {
        lam_vec2 least, most;
        lam_inspector_free_area(self->inspector, self->screen, &least, &most);
        self->shares_press = run->phase == SHELL_PLAYING && run->next.human &&
                             input->screen.x < most.x && input->screen.y < most.y;
    }
    return self->shares_press &&
           (input->kind == LAM_INPUT_PRESS || input->kind == LAM_INPUT_RELEASE);
}

bool shell_inspect_handle(shell_run *run, const SDL_Event *event) {
    shell_inspection *self = run->inspection;
    lam_input input;
    if (!lam_input_from_sdl(event, self->pointer_unit, &self->pointer, &input)) {
        return false;
    }
    if (input.kind == LAM_INPUT_PRESS && is_on_games_panel(run, input.screen)) {
        return false;
    }
    if (self->has_scene && use_camera(run)) {
        input.world = lam_canvas_from_screen(self->page, input.screen);
    }
    const bool taken = lam_inspector_handle(self->inspector, &input);
    /* An input method would otherwise take held keys for the start of an accent. */
    if (is_open(run) && !SDL_IsTextInputActive()) {
        SDL_StartTextInput();
    } else if (!is_open(run) && SDL_IsTextInputActive()) {
        SDL_StopTextInput();
    }
    return !shares_with_game(run, &input) && taken;
}
