/* What each kind of thing looks like. The sides differ in more than hue: the first is a mid blue on
 * round stands, with pennants; the second is a light orange on square ones, with square flags.
 */
#ifndef RTS_VIEW_TOYS_H
#define RTS_VIEW_TOYS_H

#include "../game/controls.h"
#include "../game/model.h"
#include "figure.h"

enum {
    TOY_FACINGS = 16,
    TOY_STRIDES = 4, /* poses of the legs, after 0, which stands */
    TOY_STAGES = 8,  /* of building, after 0, which is finished */

    TOY_JOINS_EAST = 1, /* bits of a wall's `detail` */
    TOY_JOINS_SOUTH = 2,
    TOY_JOINS_WEST = 4,
    TOY_JOINS_NORTH = 8,
};

typedef enum toy_arm {
    TOY_AT_EASE,
    TOY_RAISED,
    TOY_STRIKING,
    TOY_RECOVERING,
} toy_arm;

/* All that decides a picture, but for the kind's own numbers. */
typedef struct toy_pose {
    uint8_t kind, side;
    uint8_t facing, stride;
    uint8_t arm; /* a toy_arm */
    uint8_t stage;
    uint8_t detail; /* a worker's resource plus 1; a wall's joins; thirds gone from a deposit */
    uint8_t fallen;
    uint8_t token; /* a plain shape stands for a unit, as it is too far off to make out */
} toy_pose;

/* A kind whose name has no toy gets one from its numbers. */
void toys_make(figure *toy, const model_kind *kind, toy_pose pose);

/* How far above its centre a thing's picture reaches, in tiles on the screen. */
float toys_top(const model_kind *kind);

void toys_make_tree(figure *toy, uint32_t variety);
void toys_make_boulder(figure *toy, uint32_t variety);

/* ---- Between the files of toys ---- */

#define AT(x, y, z) ((figure_point){(x), (y), (z)})

#define TOY_TIN ((figure_paint){196, 204, 214, 90})
#define TOY_IRON ((figure_paint){70, 74, 88, 60})
#define TOY_BRASS ((figure_paint){240, 196, 72, 80})
#define TOY_WOOD ((figure_paint){150, 102, 58})
#define TOY_PLANK ((figure_paint){214, 172, 112})
#define TOY_WHITE ((figure_paint){244, 240, 228, 20})
#define TOY_BLACK ((figure_paint){44, 42, 54, 45})

figure_paint toys_livery(uint32_t side);
void toys_make_building(figure *toy, const model_kind *kind, toy_pose pose);
void toys_make_deposit(figure *toy, const model_kind *kind, toy_pose pose);
void toys_make_beast(figure *toy, const model_kind *kind, toy_pose pose);

/* From -1 to 1: how far forward the right leg is. */
float toys_swing(toy_pose pose);

#endif
