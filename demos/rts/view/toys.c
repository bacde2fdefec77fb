/* The soldiers. */
#include "toys.h"

#include <string.h>

#define SKIN ((figure_paint){248, 200, 164, 20})
#define STRAW ((figure_paint){238, 216, 140})

static const float USUAL_RADIUS = 0.33f; /* that the soldiers are drawn for */

figure_paint toys_livery(uint32_t side) {
    static const figure_paint liveries[] = {
        {44, 108, 236, 40}, {255, 128, 30, 40}, {170, 170, 160}};
    return liveries[side < GAME_SIDES ? side : GAME_WILD];
}

float toys_swing(toy_pose pose) {
    static const float swings[TOY_STRIDES + 1] = {0, 1, 0.2f, -1, -0.2f};
    return swings[pose.stride % LAM_COUNT(swings)];
}

/* It never turns, so that its shape tells the side. */
static void add_stand(figure *toy, float radius, toy_pose pose) {
    const lam_vec2 facing = toy->facing;
    toy->facing = lam_vec2_make(lam_vec2_length(facing), 0);
    if (pose.side == 1) {
        figure_block(toy, AT(0, 0, 0), lam_vec2_make(radius * 0.9f, radius * 0.8f), 0.07f,
                     lam_vec2_make(0.92f, 0.92f), (figure_paint){255, 178, 84});
    } else {
        figure_rod(toy, AT(0, 0, 0), AT(0, 0, 0.07f), radius, radius * 0.92f,
                   (figure_paint){34, 70, 170});
    }
    toy->facing = facing;
}

/* Up to the head, which is at a height of 0.9. */
static void add_man(figure *toy, toy_pose pose, float girth, figure_paint trousers,
                    figure_point right_hand, figure_point left_hand) {
    const figure_paint coat = toys_livery(pose.side);
    for (int32_t leg = -1; leg <= 1; leg += 2) {
        const float side = (float)leg;
        const figure_point foot = {0.17f * side * toys_swing(pose), side * girth * 0.5f, 0.11f};
        const figure_point shoulder = {0, side * girth, 0.72f};
        const figure_point hand = leg > 0 ? right_hand : left_hand;
        figure_rod(toy, AT(0, foot.y, 0.44f), foot, girth * 0.5f, girth * 0.42f, trousers);
        figure_egg(toy, AT(foot.x + 0.03f, foot.y, 0.11f), AT(0.1f, 0.07f, 0.07f), TOY_BLACK);
        figure_rod(toy, shoulder, hand, 0.065f, 0.055f, coat);
        figure_ball(toy, hand, 0.06f, SKIN);
    }
    figure_rod(toy, AT(0, 0, 0.4f), AT(0, 0, 0.74f), girth * 1.05f, girth, coat);
    figure_egg(toy, AT(0, 0, 0.73f), AT(girth, girth + 0.06f, 0.08f), coat);
    figure_ball(toy, AT(0.02f, 0, 0.89f), 0.14f, SKIN);
    figure_ball(toy, AT(0.14f, 0.052f, 0.9f), 0.022f, TOY_BLACK);
    figure_ball(toy, AT(0.14f, -0.052f, 0.9f), 0.022f, TOY_BLACK);
}

/* Where a hand that swings something is, and the way that thing points. */
typedef struct grip {
    figure_point hand, along;
} grip;

static grip swung(toy_pose pose, float side) {
    const grip grips[] = {[TOY_AT_EASE] = {{0.14f, side, 0.52f}, {0.3f, 0.1f, 0.95f}},
                          [TOY_RAISED] = {{-0.06f, side, 0.92f}, {-0.6f, 0.1f, 0.8f}},
                          [TOY_STRIKING] = {{0.34f, side * 0.5f, 0.62f}, {0.98f, -0.15f, -0.1f}},
                          [TOY_RECOVERING] = {{0.26f, side * 0.8f, 0.56f}, {0.8f, 0, 0.6f}}};
    return grips[pose.arm % LAM_COUNT(grips)];
}

static figure_point out(grip held, float length) {
    return AT(held.hand.x + held.along.x * length, held.hand.y + held.along.y * length,
              held.hand.z + held.along.z * length);
}

/* A straw hat and a pick. */
static void make_worker(figure *toy, toy_pose pose) {
    const grip held = swung(pose, 0.2f);
    add_man(toy, pose, 0.16f, TOY_WOOD, held.hand, AT(0.14f * toys_swing(pose), -0.22f, 0.48f));
    figure_rod(toy, AT(-0.01f, 0, 0.99f), AT(-0.04f, 0, 1.13f), 0.22f, 0.03f, STRAW);
    if (pose.detail == 1 + MODEL_ORE) {
        figure_ball(toy, AT(0.27f, 0.04f, 0.58f), 0.19f, TOY_BRASS);
    } else if (pose.detail == 1 + MODEL_TIMBER) {
        figure_rod(toy, AT(0.25f, -0.38f, 0.6f), AT(0.25f, 0.38f, 0.6f), 0.11f, 0.11f, TOY_PLANK);
    } else {
        const figure_point end = out(held, 0.42f);
        figure_rod(toy, out(held, -0.08f), end, 0.03f, 0.03f, TOY_WOOD);
        figure_rod(toy, AT(end.x - held.along.z * 0.1f, end.y, end.z + held.along.x * 0.1f),
                   AT(end.x + held.along.z * 0.2f, end.y, end.z - held.along.x * 0.2f), 0.06f,
                   0.015f, TOY_TIN);
    }
}

/* A hussar on a hobby horse: long and low, with a plume and a sabre. */
static void make_light(figure *toy, toy_pose pose) {
    const grip held = swung(pose, 0.24f);
    const float nod = 0.04f * toys_swing(pose);
    add_man(toy, pose, 0.15f, TOY_WHITE, held.hand, AT(0.24f, -0.08f, 0.56f));
    figure_rod(toy, AT(0, 0, 0.98f), AT(0, 0, 1.16f), 0.125f, 0.145f, toys_livery(pose.side));
    figure_egg(toy, AT(0.08f, 0, 1.28f), AT(0.055f, 0.055f, 0.16f), TOY_WHITE);
    figure_rod(toy, held.hand, out(held, 0.55f), 0.042f, 0.018f, TOY_TIN);
    figure_rod(toy, AT(-0.46f, 0, 0.16f), AT(0.3f, 0, 0.5f), 0.035f, 0.035f, TOY_WOOD);
    figure_rod(toy, AT(-0.46f, -0.05f, 0.12f), AT(-0.46f, 0.05f, 0.12f), 0.11f, 0.11f, TOY_BRASS);
    figure_rod(toy, AT(0.28f, 0, 0.44f), AT(0.4f, 0, 0.78f + nod), 0.12f, 0.09f, TOY_WHITE);
    figure_rod(toy, AT(0.36f, 0, 0.8f + nod), AT(0.64f, 0, 0.66f + nod), 0.105f, 0.065f, TOY_WHITE);
    figure_egg(toy, AT(0.29f, 0, 0.76f + nod), AT(0.08f, 0.04f, 0.2f), TOY_BLACK);
}

/* A knight: broad, bright, and behind a shield. */
static void make_heavy(figure *toy, toy_pose pose) {
    const grip held = swung(pose, 0.3f);
    const figure_paint coat = toys_livery(pose.side);
    add_man(toy, pose, 0.21f, TOY_TIN, held.hand, AT(0.2f, -0.24f, 0.55f));
    figure_ball(toy, AT(0, 0.24f, 0.76f), 0.12f, TOY_TIN);
    figure_ball(toy, AT(0, -0.24f, 0.76f), 0.12f, TOY_TIN);
    figure_rod(toy, AT(0.02f, 0, 0.8f), AT(0.02f, 0, 1), 0.16f, 0.16f, TOY_TIN);
    figure_ball(toy, AT(0.02f, 0, 1), 0.16f, TOY_TIN);
    figure_block(toy, AT(0.13f, 0, 0.9f), lam_vec2_make(0.06f, 0.1f), 0.05f, lam_vec2_make(1, 1),
                 TOY_BLACK);
    figure_egg(toy, AT(-0.02f, 0, 1.12f), AT(0.17f, 0.045f, 0.1f), coat);
    figure_rod(toy, AT(0.21f, -0.25f, 0.52f), AT(0.25f, -0.28f, 0.54f), 0.29f, 0.29f, TOY_TIN);
    figure_rod(toy, AT(0.25f, -0.28f, 0.54f), AT(0.29f, -0.31f, 0.56f), 0.23f, 0.19f, coat);
    figure_ball(toy, AT(0.29f, -0.31f, 0.56f), 0.07f, TOY_BRASS);
    figure_rod(toy, held.hand, out(held, 0.42f), 0.035f, 0.035f, TOY_WOOD);
    figure_ball(toy, out(held, 0.45f), 0.11f, TOY_IRON);
}

/* A guardsman: a tall black cap and a long musket. */
static void make_ranged(figure *toy, toy_pose pose) {
    const bool aims = pose.arm != TOY_AT_EASE;
    const float kick = pose.arm == TOY_STRIKING ? 0.08f : 0;
    const grip held = aims ? (grip){{0.12f - kick, 0.14f, 0.7f}, {1, -0.1f, kick * 2}}
                           : (grip){{0.1f, 0.24f, 0.5f}, {-0.1f, 0.05f, 1}};
    add_man(toy, pose, 0.155f, TOY_WHITE, held.hand,
            aims ? out(held, 0.2f) : AT(0.14f * toys_swing(pose), -0.21f, 0.48f));
    figure_rod(toy, AT(0, 0, 0.42f), AT(0, 0, 0.48f), 0.175f, 0.175f, TOY_WHITE);
    figure_rod(toy, AT(-0.02f, 0, 0.98f), AT(-0.02f, 0, 1.28f), 0.14f, 0.155f, TOY_BLACK);
    figure_ball(toy, AT(-0.02f, 0, 1.28f), 0.155f, TOY_BLACK);
    figure_ball(toy, AT(0.12f, 0, 1.14f), 0.05f, TOY_BRASS);
    figure_rod(toy, out(held, -0.16f), out(held, 0.4f), 0.055f, 0.035f, TOY_WOOD);
    figure_rod(toy, out(held, 0.3f), out(held, 0.82f), 0.03f, 0.025f, TOY_TIN);
}

/* A brass cannon. */
static void make_siege(figure *toy, toy_pose pose) {
    const figure_paint coat = toys_livery(pose.side);
    const float kick = pose.arm == TOY_STRIKING ? 0.14f : pose.arm == TOY_RECOVERING ? 0.06f : 0;
    figure_rod(toy, AT(0.05f, 0, 0.3f), AT(-0.42f, 0, 0.12f), 0.15f, 0.08f, coat);
    figure_rod(toy, AT(-0.16f - kick, 0, 0.42f), AT(0.46f - kick, 0, 0.62f), 0.14f, 0.095f,
               TOY_BRASS);
    figure_ball(toy, AT(-0.16f - kick, 0, 0.42f), 0.15f, TOY_BRASS);
    figure_rod(toy, AT(0.42f - kick, 0, 0.607f), AT(0.48f - kick, 0, 0.626f), 0.125f, 0.125f,
               TOY_BRASS);
    figure_rod(toy, AT(0.46f - kick, 0, 0.62f), AT(0.49f - kick, 0, 0.63f), 0.075f, 0.075f,
               TOY_BLACK);
    const lam_vec2 spoke =
        lam_vec2_scale(lam_vec2_from_angle(-LAM_PI / 4 * (float)pose.stride), 0.2f);
    for (int32_t wheel = -1; wheel <= 1; wheel += 2) {
        const float y = 0.23f * (float)wheel;
        figure_rod(toy, AT(0.04f, y - 0.025f, 0.3f), AT(0.04f, y + 0.025f, 0.3f), 0.25f, 0.25f,
                   TOY_IRON);
        figure_rod(toy, AT(0.04f, y - 0.04f, 0.3f), AT(0.04f, y + 0.04f, 0.3f), 0.2f, 0.2f, coat);
        figure_rod(toy, AT(0.04f - spoke.x, y * 1.15f, 0.3f - spoke.y),
                   AT(0.04f + spoke.x, y * 1.15f, 0.3f + spoke.y), 0.025f, 0.025f, TOY_WHITE);
    }
}

/* A pikeman or a gunner, whose cap has a colour from its kind's name. */
static void make_stranger(figure *toy, const model_kind *kind, toy_pose pose) {
    uint32_t dye = 0;
    for (const char *letter = kind->name; *letter; letter++) {
        dye = (dye + (uint8_t)*letter) * 2654435761U;
    }
    const grip held = swung(pose, 0.22f);
    const bool shoots = kind->weapon.shot_speed > 0;
    add_man(toy, pose, 0.17f, TOY_IRON, held.hand, AT(0.14f * toys_swing(pose), -0.22f, 0.48f));
    figure_rod(toy, AT(0, 0, 0.98f), AT(0, 0, 1.4f), 0.17f, 0.02f,
               (figure_paint){(uint8_t)(dye >> 24), (uint8_t)(dye >> 16), (uint8_t)(dye >> 8), 40});
    if (kind->weapon.damage > 0) {
        figure_rod(toy, out(held, -0.2f), out(held, shoots ? 0.5f : 0.8f), 0.035f,
                   shoots ? 0.09f : 0.02f, shoots ? TOY_BRASS : TOY_TIN);
    }
}

/* Tips it onto its back, as a tin soldier falls: all in one piece. */
static void topple(figure *toy) {
    const lam_vec2 ahead = lam_vec2_normalize(toy->facing);
    for (uint32_t i = 0; i < toy->count; i++) {
        figure_piece *piece = &toy->pieces[i];
        figure_point *points[] = {&piece->center, &piece->axes[0], &piece->axes[1],
                                  &piece->axes[2]};
        for (uint32_t j = 0; j < LAM_COUNT(points); j++) {
            figure_point *point = points[j];
            const float forward = point->x * ahead.x + point->y * ahead.y;
            const float shift = -point->z - forward + (j == 0 ? 0.4f : 0);
            *point = AT(point->x + ahead.x * shift, point->y + ahead.y * shift,
                        forward + (j == 0 ? 0.14f : 0));
        }
    }
}

/* Leans all but the stand away from the viewer, or a hat would hide the face below it. */
static void lean_back(figure *toy) {
    const lam_vec2 turn = lam_vec2_from_angle(lam_radians(20));
    const float squash = 0.8f; /* so that a crowd hides less of itself */
    for (figure_piece *piece = toy->pieces + 1; piece < toy->pieces + toy->count; piece++) {
        figure_point *points[] = {&piece->center, &piece->axes[0], &piece->axes[1],
                                  &piece->axes[2]};
        for (uint32_t i = 0; i < LAM_COUNT(points); i++) {
            const lam_vec2 leant =
                lam_vec2_rotate(lam_vec2_make(points[i]->y, points[i]->z * squash), turn);
            *points[i] = AT(points[i]->x * 1.08f, leant.x, leant.y);
        }
        piece->center.y += 0.06f;
        piece->center.z += 0.03f;
    }
}

static void make_unit(figure *toy, const model_kind *kind, toy_pose pose) {
    static const struct {
        const char *name;
        void (*make)(figure *toy, toy_pose pose);
    } makers[] = {{"worker", make_worker},
                  {"light", make_light},
                  {"heavy", make_heavy},
                  {"ranged", make_ranged},
                  {"siege", make_siege}};
    add_stand(toy, USUAL_RADIUS * 0.92f, pose);
    for (uint32_t i = 0; i < LAM_COUNT(makers); i++) {
        if (strcmp(kind->name, makers[i].name) == 0) {
            makers[i].make(toy, pose);
            return;
        }
    }
    make_stranger(toy, kind, pose);
}

/* A dot works, an arrowhead is quick, a square is armoured, a cross shoots and a ring shells. */
static void make_token(figure *toy, const model_kind *kind, toy_pose pose) {
    const figure_paint paint = pose.side == 0   ? (figure_paint){60, 124, 255}
                               : pose.side == 1 ? (figure_paint){255, 170, 64}
                                                : TOY_WHITE;
    const lam_vec2 sheer = {1, 1};
    const bool is_arrow = kind->weapon.shot_speed == 0 && kind->armour == 0;
    toy->facing = lam_vec2_from_angle(is_arrow ? LAM_TAU * (float)pose.facing / TOY_FACINGS : 0);
    if (kind->load > 0 || kind->weapon.damage == 0) {
        figure_rod(toy, AT(0, 0, 0), AT(0, 0, 0.05f), 0.26f, 0.26f, paint);
    } else if (kind->weapon.splash > 0) {
        figure_rod(toy, AT(0, 0, 0), AT(0, 0, 0.05f), 0.58f, 0.58f, paint);
        figure_rod(toy, AT(0, 0, 0), AT(0, 0, 0.06f), 0.25f, 0.25f, TOY_BLACK);
    } else if (kind->weapon.shot_speed > 0) {
        figure_block(toy, AT(0, 0, 0), lam_vec2_make(0.46f, 0.15f), 0.05f, sheer, paint);
        figure_block(toy, AT(0, 0, 0), lam_vec2_make(0.15f, 0.46f), 0.05f, sheer, paint);
    } else if (is_arrow) {
        toy->ceiling = 0.05f;
        figure_rod(toy, AT(-0.38f, 0, 0), AT(0.6f, 0, 0), 0.45f, 0.01f, paint);
    } else {
        figure_block(toy, AT(0, 0, 0), lam_vec2_make(0.42f, 0.42f), 0.05f, sheer, paint);
    }
}

static float size_of(const model_kind *kind) {
    return lam_clamp(lam_lerp(1, kind->radius / USUAL_RADIUS, 0.7f), 0.6f, 2);
}

void toys_make(figure *toy, const model_kind *kind, toy_pose pose) {
    toy->count = 0;
    toy->ceiling = 0;
    toy->facing = lam_vec2_scale(lam_vec2_from_angle(LAM_TAU * (float)pose.facing / TOY_FACINGS),
                                 size_of(kind));
    if (kind->class_of == MODEL_BUILDING) {
        toys_make_building(toy, kind, pose);
    } else if (kind->class_of == MODEL_DEPOSIT) {
        toys_make_deposit(toy, kind, pose);
    } else if (pose.token) {
        make_token(toy, kind, pose);
    } else if (kind->class_of == MODEL_BEAST) {
        toys_make_beast(toy, kind, pose);
    } else {
        make_unit(toy, kind, pose);
    }
    if (pose.fallen && kind->size == 0) {
        topple(toy);
    } else if (kind->class_of == MODEL_UNIT && !pose.token) {
        lean_back(toy);
    }
}

float toys_top(const model_kind *kind) {
    if (kind->size > 0) {
        return (float)kind->size / 2 + (kind->weapon.damage > 0 ? 1.4f : 0.45f);
    }
    return size_of(kind) * (kind->class_of == MODEL_BEAST ? 0.8f
                            : kind->weapon.splash > 0     ? 0.8f
                                                          : 1.17f);
}
