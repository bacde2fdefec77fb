/* The interface's logic: from keys and clicks to the camera, the selection and commands. It draws
 * nothing. helm.c reads the input, and orders.c makes the commands.
 */
#ifndef RTS_VIEW_HELM_H
#define RTS_VIEW_HELM_H

#include "controls.h"
#include "known.h"
#include "layout.h"
#include "news.h"

enum {
    HELM_OUTBOX = 2 * GAME_MAX_ORDERS
};

/* What the next click on the map means. */
typedef enum helm_aim {
    HELM_SELECTING,
    HELM_ATTACKING,
    HELM_RALLYING,
    HELM_PLACING,
} helm_aim;

typedef enum helm_drag {
    HELM_STILL,
    HELM_BOXING,
    HELM_WALLING,
    HELM_CHARTING, /* on the minimap */
    HELM_PANNING,
} helm_drag;

/* Start from zeros, and set the camera. */
typedef struct view_helm {
    view_camera camera;
    view_known known;
    view_news news;
    bool all_seeing;
    bool commands; /* a human has the seat */
    uint32_t side; /* that the panels are about: 0 unless all is seen */

    view_selection selection;
    view_selection groups[CONTROL_GROUPS];
    uint32_t inspected; /* another side's thing, while nothing is selected */
    helm_aim aim;
    uint32_t placing; /* the kind */
    bool has_placed;  /* one already, with Shift held */
    game_shape shape;

    lam_vec2 pointer;
    bool has_pointer, shift, control;
    helm_drag drag;
    lam_vec2 drag_from;               /* in tiles */
    float wheel;                      /* that has not yet made a step */
    shell_stroke last;                /* press, other than of Shift or Ctrl */
    uint32_t last_clicked, last_idle; /* an id, and a slot */

    uint32_t overlay; /* an assembly_overlay */
    bool follows;     /* the camera goes to the action */
    bool hides_hints;

    game_command outbox[HELM_OUTBOX];
    uint32_t outbox_count;
    uint32_t allowance; /* of commands, as the last tick left it */
    game_order latest;  /* for its mark on the map */
    float latest_age;
} view_helm;

/* Once a frame. */
void helm_interact(view_helm *helm, const game_session *game, const shell_input *input,
                   float seconds);

/* Gives up a placement, an aim or a drag. False if there was none. */
bool helm_cancel(view_helm *helm);

/* The thing under a point of the screen, or NULL. */
const known_thing *helm_pick(const view_helm *helm, const model_rules *rules, lam_vec2 point);

/* Whether a box is being dragged that is large enough to be no click. */
bool helm_is_boxing(const view_helm *helm);

/* ---- orders.c ---- */

/* Hands over as many commands as the rate limit allows. The rest wait. */
void orders_send(view_helm *helm, game_commands *commands);

/* What a right click on a place, or on a thing there, would tell the selection. */
game_order orders_implied(const view_helm *helm, const game_sight *seen, lam_vec2 place,
                          const known_thing *target);
void orders_imply(view_helm *helm, const game_sight *seen, lam_vec2 place,
                  const known_thing *target);

/* A click while attacking or rallying. */
void orders_aim(view_helm *helm, const game_sight *seen, lam_vec2 place, const known_thing *target);

/* The centres at which a placement would build, with the pointer at `place`. Returns how many. */
uint32_t orders_sites(const view_helm *helm, const game_sight *seen, lam_vec2 place,
                      lam_vec2 sites[GAME_MAX_ORDERS]);
void orders_place(view_helm *helm, const game_sight *seen, lam_vec2 place);

/* `repeated` is whether it was also the last thing pressed, a moment ago. */
void orders_press(view_helm *helm, const game_sight *seen, card_button button, bool repeated);
void orders_resign(view_helm *helm, bool repeated);

#endif
