/* Times the RTS's picture in the battle scenario, at each zoom, in CPU time. */
#include "bout.h"

#include "rts/view/view.h"

#include <stdlib.h>
#include <time.h>

enum {
    MEETING_TICKS = 8 * MODEL_TICK_RATE, /* by which the armies have met */
    TICKS = 2 * MODEL_TICK_RATE,         /* that are timed */
    FRAMES = 4,                          /* in each */
};

static bool time_zoom(lam_canvas *canvas, int32_t zoom) {
    static bout played;
    const shell_view_def functions = view_functions();
    bool ran =
        bout_open(&played, &(bout_def){"idle", "idle", .seed = 1, .without = "", .battle = true}) &&
        bout_play(&played, (double)MEETING_TICKS / MODEL_TICK_RATE);
    void *view = ran ? functions.create(played.match, &played.error) : NULL;
    double total = 0;
    double worst = 0;
    for (uint32_t i = 0; view && ran && i <= TICKS * FRAMES; i++) {
        view_camera *camera = &view_helm_of(view)->camera;
        if (i % FRAMES == 1) {
            ran = shell_session_step(&played.session, &played.moment, &played.error) == LAM_OK;
            functions.watch(view, played.match, NULL);
        }
        camera->zoom = zoom;
        camera->center = lam_vec2_scale(camera->map, 0.5f);
        const clock_t began = clock();
        functions.interact(view, played.match, &(shell_input){.screen = camera->screen}, 0);
        functions.draw(view, played.match, canvas,
                       &(shell_frame){SHELL_PLAYING, (float)((i + FRAMES - 1) % FRAMES) / FRAMES,
                                      .watching = true});
        const double spent = i > 0 ? (double)(clock() - began) * 1000 / CLOCKS_PER_SEC : 0;
        total += spent;
        worst = fmax(worst, spent);
    }
    if (view && ran) {
        const view_helm *helm = view_helm_of(view);
        printf("%14d %7u %8.1f %9.1f\n", camera_lens_of(&helm->camera).scale, helm->known.count,
               total / (TICKS * FRAMES), worst);
    } else {
        fprintf(stderr, "%s\n", played.error.message);
    }
    if (view) {
        functions.destroy(view);
    }
    bout_close(&played);
    return view && ran;
}

int main(void) {
    lam_error error;
    lam_canvas *canvas = lam_canvas_create(&(lam_canvas_def){0}, &error);
    if (!canvas) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    puts("pixels a tile   units  mean ms  worst ms");
    bool ran = true;
    for (int32_t zoom = 1; ran && zoom < CAMERA_ZOOMS; zoom += 2) {
        ran = time_zoom(canvas, zoom);
    }
    lam_canvas_destroy(canvas);
    return ran ? EXIT_SUCCESS : EXIT_FAILURE;
}
