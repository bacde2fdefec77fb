/* Drawing without a renderer. Lamina shows what agents know through four callbacks, in world units,
 * so any engine can host it. Any callback may be NULL.
 */
#ifndef LAMINA_BASE_DRAW_H
#define LAMINA_BASE_DRAW_H

#include <lamina/base/maths.h>

typedef struct lam_color {
    uint8_t red, green, blue, alpha;
} lam_color;

typedef struct lam_draw {
    void (*line)(void *user, lam_vec2 from, lam_vec2 to, lam_color color);
    void (*circle)(void *user, lam_vec2 center, float radius, lam_color color);     /* outline */
    void (*rectangle)(void *user, lam_vec2 least, lam_vec2 most, lam_color color);  /* filled */
    void (*text)(void *user, lam_vec2 position, const char *text, lam_color color); /* UTF-8 */
    void *user;
} lam_draw;

LAM_API void lam_draw_line(const lam_draw *draw, lam_vec2 from, lam_vec2 to, lam_color color);
LAM_API void lam_draw_circle(const lam_draw *draw, lam_vec2 center, float radius, lam_color color);
LAM_API void lam_draw_rectangle(const lam_draw *draw, lam_vec2 least, lam_vec2 most,
                                lam_color color);
LAM_API void lam_draw_text(const lam_draw *draw, lam_vec2 position, lam_color color,
                           const char *format, ...) LAM_PRINTF(4, 5);

/* These are made of lines. `angle` is the cone's whole width. */
LAM_API void lam_draw_arrow(const lam_draw *draw, lam_vec2 from, lam_vec2 to, lam_color color);
LAM_API void lam_draw_cone(const lam_draw *draw, lam_vec2 apex, float heading, float angle,
                           float range, lam_color color);

#endif
