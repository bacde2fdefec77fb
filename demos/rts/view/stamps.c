#include "stamps.h"

enum {
    MOST_PIXELS = 24 << 20, /* beyond which all are forgotten */
    HURRIED_PIXELS = 16000, /* about 5 ms of work */
};

void stamps_release(view_stamps *stamps) {
    for (uint32_t i = 0; i < STAMP_SLOTS; i++) {
        lam_image_destroy(stamps->slots[i].image);
        stamps->slots[i] = (stamp){0};
    }
    stamps->count = 0;
    stamps->pixels = 0;
}

/* It holds the kind's size too, which a reload may change. */
static uint64_t key_of(const model_kind *kind, toy_pose pose, int32_t scale) {
    const uint32_t size = (uint32_t)kind->size + (uint32_t)(kind->radius * 50);
    const uint32_t parts[][2] = {{(uint32_t)scale, 12}, {size, 10},       {pose.kind, 5},
                                 {pose.side, 2},        {pose.facing, 4}, {pose.stride, 3},
                                 {pose.arm, 2},         {pose.stage, 4},  {pose.detail, 4},
                                 {pose.fallen, 1},      {pose.token, 1}};
    uint64_t key = 1;
    for (uint32_t i = 0; i < LAM_COUNT(parts); i++) {
        key = key << parts[i][1] | (parts[i][0] & ((1U << parts[i][1]) - 1));
    }
    return key;
}

static stamp *slot_of(view_stamps *stamps, uint64_t key) {
    uint32_t index = (uint32_t)(key * 0x9E3779B97F4A7C15 >> 40) % STAMP_SLOTS;
    while (stamps->slots[index].key != key && stamps->slots[index].key != 0) {
        index = (index + 1) % STAMP_SLOTS;
    }
    return &stamps->slots[index];
}

/* The nearest pose that has a picture, or else one of the few that stand square. */
static toy_pose stand_in(view_stamps *stamps, const model_kind *kind, toy_pose pose,
                         int32_t scale) {
    for (uint32_t i = 0; i < 3 * (TOY_STRIDES + 1); i++) {
        toy_pose other = pose;
        other.stride = (uint8_t)((pose.stride + i) % (TOY_STRIDES + 1));
        other.facing = (uint8_t)((pose.facing + TOY_FACINGS + (i / (TOY_STRIDES + 1) + 1) % 3 - 1) %
                                 TOY_FACINGS);
        if (slot_of(stamps, key_of(kind, other, scale))->key != 0) {
            return other;
        }
    }
    const uint8_t quarter = TOY_FACINGS / 4;
    return (toy_pose){pose.kind, pose.side,
                      (uint8_t)((pose.facing + quarter / 2) / quarter % 4 * quarter),
                      .fallen = pose.fallen, .token = pose.token};
}

static const stamp *find(view_stamps *stamps, const model_rules *rules, toy_pose pose,
                         int32_t scale) {
    if (stamps->count > STAMP_SLOTS * 3 / 4 || stamps->pixels > MOST_PIXELS) {
        stamps_release(stamps);
        stamps->limit = stamps->limit > 0 ? HURRIED_PIXELS : 0;
    }
    const model_kind *kind = &rules->kinds[pose.kind];
    if (stamps->limit > 0 && stamps->pixels > stamps->limit && kind->size == 0) {
        pose = stand_in(stamps, kind, pose, scale);
    }
    const uint64_t key = key_of(kind, pose, scale);
    stamp *slot = slot_of(stamps, key);
    if (slot->key == 0) {
        figure toy;
        toys_make(&toy, kind, pose);
        figure_picture picture = figure_render(&toy, (float)scale);
        *slot = (stamp){key,
                        lam_image_create(picture.colors, (uint32_t)picture.width,
                                         (uint32_t)picture.height, NULL, NULL),
                        {picture.left, picture.top, picture.width, picture.height}};
        stamps->count++;
        stamps->pixels += (size_t)picture.width * (size_t)picture.height;
        figure_release(&picture);
    }
    return slot;
}

void stamps_hurry(view_stamps *stamps) {
    stamps->limit = stamps->pixels + HURRIED_PIXELS;
}

/* `origin` is in pixels. */
static void press(const stamp *found, lam_canvas *canvas, lam_vec2 origin, lam_sprite style) {
    const float unit = 1 / lam_canvas_density(canvas);
    const lam_vec2 least = {roundf(origin.x) + (float)found->box.x,
                            roundf(origin.y) + (float)found->box.y};
    const lam_vec2 most = {least.x + (float)found->box.width, least.y + (float)found->box.height};
    style.image = found->image;
    lam_canvas_sprite(canvas, lam_vec2_scale(least, unit), lam_vec2_scale(most, unit), &style);
}

void stamps_draw(view_stamps *stamps, lam_canvas *canvas, const model_rules *rules, toy_pose pose,
                 lam_vec2 place, int32_t scale, lam_sprite style) {
    press(find(stamps, rules, pose, scale), canvas,
          lam_vec2_scale(place, lam_canvas_density(canvas)), style);
}

void stamps_draw_icon(view_stamps *stamps, lam_canvas *canvas, const model_rules *rules,
                      toy_pose pose, lam_vec2 center, float side, lam_sprite style) {
    const model_kind *kind = &rules->kinds[pose.kind];
    const float below = kind->size > 0 ? (float)kind->size / 2 : kind->radius;
    const float span =
        lam_max(toys_top(kind) + below, kind->radius * 3.2f) * (kind->size > 0 ? 1.1f : 1);
    const float density = lam_canvas_density(canvas);
    const float scale = lam_max(floorf(side * density / span), 1);
    pose.facing = kind->size > 0 ? 2 : 1;
    press(find(stamps, rules, pose, (int32_t)scale), canvas,
          lam_vec2_make(center.x * density,
                        center.y * density + (toys_top(kind) - below) / 2 * scale),
          style);
}
