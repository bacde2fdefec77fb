/* The inspector shows what any agent knows, wants and does, and why. It draws through four
 * callbacks and takes plain events, so any engine can host it. Link with lamina-inspector.
 * docs/inspector.md is the manual.
 *
 *     lam_inspector *inspector = lam_inspector_create(&(lam_inspector_def){{world}}, &error);
 *     while (playing) {
 *         ... for each event: if (!lam_inspector_handle(inspector, &event)) { the game's own }
 *         if (lam_inspector_may_tick(inspector)) {
 *             lam_world_step(world);
 *             lam_inspector_after_tick(inspector);
 *         }
 *         lam_inspector_draw_world(inspector, &in_world_units);
 *         lam_inspector_draw_screen(inspector, &in_screen_units, screen_size);
 *     }
 *
 * It starts closed, and costs nothing until it is first opened, by F1. From then on it traces, open
 * or not. Looking never changes what agents do. Use it on the game's thread, between ticks.
 */
#ifndef LAMINA_ADDONS_INSPECTOR_H
#define LAMINA_ADDONS_INSPECTOR_H

#include <lamina/addons/inspector/knobs.h>
#include <lamina/addons/inspector/monitor.h>
#include <lamina/addons/inspector/rewind.h>
#include <lamina/addons/inspector/stack.h>
#include <lamina/addons/inspector/why.h>
#include <lamina/base/input.h>

enum {
    LAM_INSPECTOR_MAX_WORLDS = 8
};

typedef struct lam_inspector lam_inspector;

typedef struct lam_inspector_def {
    lam_inspected inspected; /* the first world; it may also be attached later */
    bool traces_at_once;     /* so that it knows the causes of what began before it was opened */
    /* The width of a letter and the height of a line, in screen units; 8 by 16. Text is taken to
     * be of one width, and is placed by the middle of its left side. */
    lam_vec2 letter;
    bool moves_camera; /* the game heeds lam_inspector_wants_to_see(), so Follow is offered */
    lam_timeline timeline;
    lam_console console;
    /* Optional. Keeps what the user exports, under a plain file name; otherwise it goes into the
     * current folder. */
    lam_status (*store)(void *user, const char *name, const void *bytes, size_t size,
                        lam_error *error);
    /* Optional. Whether the game's own panels cover a point of the screen. No label goes there. */
    bool (*covers)(void *user, lam_vec2 point);
    void *user;
    lam_allocator allocator;
} lam_inspector_def;

LAM_API lam_inspector *lam_inspector_create(const lam_inspector_def *def, lam_error *error);

/* Before its worlds are destroyed, unless they were taken away. NULL is ignored. */
LAM_API void lam_inspector_destroy(lam_inspector *inspector);

/* Sets the world at an index, or with NULL takes it away, as before it is destroyed. The same world
 * again only renews its words and player. The chosen agent stays chosen if a new world has it. */
LAM_API lam_status lam_inspector_attach(lam_inspector *inspector, uint32_t index,
                                        const lam_inspected *inspected, lam_error *error);

/* ---- Input ---- */

/* Returns whether it took the event, which the game should then ignore. While it is open it takes
 * every click, the wheel over its panels, Page Up and Page Down, and while paused Left, Right, Home
 * and End. While something is being typed it takes every key. */
LAM_API bool lam_inspector_handle(lam_inspector *inspector, const lam_input *input);

/* ---- Time ---- */

/* False while it is paused, but once for each step that the user asks for. */
LAM_API bool lam_inspector_may_tick(lam_inspector *inspector);

/* After each tick of the game. A breakpoint opens and pauses it. */
LAM_API void lam_inspector_after_tick(lam_inspector *inspector);

LAM_API bool lam_inspector_is_paused(const lam_inspector *inspector);
LAM_API void lam_inspector_set_paused(lam_inspector *inspector, bool paused);

/* ---- Drawing. While it is closed they draw nothing, but for a reminder of a pause ---- */

LAM_API void lam_inspector_draw_world(lam_inspector *inspector, const lam_draw *draw);

/* Also carries out the clicks and keys that it has taken since the last frame, so the game may have
 * been rewound or retuned when it returns. */
LAM_API void lam_inspector_draw_screen(lam_inspector *inspector, const lam_draw *draw,
                                       lam_vec2 size);

/* The part of the screen that its panels leave free, in which a host may fit its scene. */
LAM_API void lam_inspector_free_area(const lam_inspector *inspector, lam_vec2 size, lam_vec2 *least,
                                     lam_vec2 *most);

/* Optional, before drawing the world: where its origin is on the screen, and what one unit along
 * each of its axes measures there. Without it, labels and the reach of a click are sized by the
 * chosen body. */
LAM_API void lam_inspector_set_view(lam_inspector *inspector, lam_vec2 origin, lam_vec2 along_x,
                                    lam_vec2 along_y);

/* Whether the game's camera should go to a place: once after an agent is chosen other than by a
 * click on it, and all the time while Follow is on. */
LAM_API bool lam_inspector_wants_to_see(lam_inspector *inspector, lam_vec2 *place);

/* ---- What it shows ---- */

LAM_API bool lam_inspector_is_open(const lam_inspector *inspector);
LAM_API void lam_inspector_set_open(lam_inspector *inspector, bool open);

/* One that does not exist is ignored. While the chosen one is gone, the player is shown. */
LAM_API void lam_inspector_choose(lam_inspector *inspector, uint32_t world, lam_agent agent);
LAM_API lam_agent lam_inspector_chosen(const lam_inspector *inspector, uint32_t *world);

/* By the name on its tab, in any case. False if there is none. */
LAM_API bool lam_inspector_show_page(lam_inspector *inspector, const char *name);
LAM_API const char *lam_inspector_page(const lam_inspector *inspector);

/* Each is the inspector's own. A monitor is NULL until it traces. */
LAM_API lam_knobs *lam_inspector_knobs(lam_inspector *inspector);
LAM_API lam_monitor *lam_inspector_monitor(lam_inspector *inspector, uint32_t world);

#endif
