/* What only some rows ask for, their chances, and drawing one of several clips. */
#include "player.h"

/* Radians, so that rounding leaves no crack between two arcs that meet. */
static const float ARC_SLACK = 1e-5f;

static bool is_in_arc(animation_arc arc, float angle, float margin) {
    return arc.within == 0 ||
           fabsf(lam_angle_wrap(angle - arc.toward)) <= arc.within * (1 + margin) + ARC_SLACK;
}

static bool is_behaving(const lam_self *self, animation_names behaviors) {
    const animation_plan *plan = self->plan;
    const uint8_t *winners = lam_self_fact(self, plan->behavior);
    for (uint32_t i = 0; i < plan->behavior_table->field_count; i++) {
        const lam_field *field = &plan->behavior_table->fields[i];
        if (field->type == LAM_NAME &&
            animation_names_have(behaviors, *(const lam_name *)(winners + field->offset))) {
            return true;
        }
    }
    return false;
}

static bool travels_within(const lam_body *body, const animation_options *options, float margin) {
    if (options->direction.within == 0 && options->course.within == 0) {
        return true;
    }
    if (body->velocity.x == 0 && body->velocity.y == 0) {
        return false;
    }
    const float course = lam_vec2_angle(body->velocity);
    return is_in_arc(options->course, course, margin) &&
           is_in_arc(options->direction, course - body->heading, margin);
}

bool lami_animation_options_hold(const animation_player *player, const animation_options *options,
                                 float margin) {
    const lam_self *self = player->self;
    const animation_plan *plan = self->plan;
    return (options->behaviors.count == 0 || is_behaving(self, options->behaviors)) &&
           (!options->asks_skill || animation_within(animation_widened(options->skill, margin),
                                                     lam_self_float(self, plan->skill))) &&
           is_in_arc(options->heading, self->body->heading, margin) &&
           travels_within(self->body, options, margin);
}

uint32_t lami_animation_eligible(const animation_player *player, const animation_lot *lot) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < lot->count; i++) {
        const animation_choice *choice = &lot->choices[i];
        if (choice->weight > 0 &&
            (choice->when == NULL || lam_expression_holds(choice->when, player->self->facts))) {
            bits |= 1U << i;
        }
    }
    return bits;
}

uint32_t lami_animation_openings(const animation_player *player, const animation_row *row,
                                 float rate) {
    const animation_options *options = row->options;
    uint32_t among = lami_animation_eligible(player, &options->clips);
    if (options->fit != NULL && lami_animation_moment(player, options) < 0) {
        among = 0;
    }
    if (among == 0) {
        animation_end_occasion(player, row);
        return 0;
    }
    if (options->chance_bit != 0 && (player->extras->declined & options->chance_bit) != 0) {
        return 0;
    }
    among = options->fit != NULL ? lami_animation_fitting(player, options, among, rate) : among;
    if (among != 0 && options->chance_bit != 0 &&
        !lam_random_chance(player->self->random, options->chance)) {
        player->extras->declined |= options->chance_bit;
        return 0;
    }
    return among;
}

static uint32_t without_recent(const animation_lot *lot, const lam_name *recent, uint32_t among) {
    for (uint32_t age = 0; age < lot->avoid; age++) {
        uint32_t others = among;
        for (uint32_t i = 0; i < lot->count; i++) {
            others &= lam_name_equal(lot->choices[i].clip->name, recent[age]) ? ~(1U << i) : ~0U;
        }
        among = others != 0 ? others : among;
    }
    return among;
}

static const animation_clip *draw_by_weight(lam_random *random, const animation_lot *lot,
                                            uint32_t among) {
    float total = 0;
    for (uint32_t i = 0; i < lot->count; i++) {
        total += among >> i & 1U ? lot->choices[i].weight : 0;
    }
    const bool is_only_one = (among & (among - 1)) == 0;
    float left = is_only_one ? 0 : lam_random_unit(random) * total;
    uint32_t drawn = 0;
    for (uint32_t i = 0; i < lot->count && left >= 0; i++) {
        if (among >> i & 1U) {
            drawn = i;
            left -= lot->choices[i].weight;
        }
    }
    return lot->choices[drawn].clip;
}

const animation_clip *lami_animation_draw(const animation_player *player, const animation_lot *lot,
                                          uint32_t among) {
    if (lot->avoid == 0) {
        return draw_by_weight(player->self->random, lot, among);
    }
    lam_name *recent = lam_self_state(player->self, lot->recent);
    const animation_clip *clip =
        draw_by_weight(player->self->random, lot, without_recent(lot, recent, among));
    for (uint32_t age = lot->avoid - 1; age > 0; age--) {
        recent[age] = recent[age - 1];
    }
    recent[0] = clip->name;
    return clip;
}
