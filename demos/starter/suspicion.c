/* The game's own layer. It turns what a guard senses into how suspicious he is, and of where. */
#include "game.h"

typedef struct suspicion_plan {
    lam_own_slot level, clue, fresh;       /* the facts that it writes */
    lam_slot thief, noise, wariness, calm; /* and those that it reads */
} suspicion_plan;

static void declare(lam_builder *builder, const void *def) {
    (void)def;
    suspicion_plan *plan = lam_builder_plan(builder);
    plan->level = lam_builder_fact(builder, "suspicion", lam_type_table(LAM_FLOAT), 1);
    plan->clue = lam_builder_fact(builder, "clue", lam_type_table(LAM_VEC2), 1);
    plan->fresh = lam_builder_fact(builder, "clue_is_fresh", lam_type_table(LAM_BOOL), 1);
}

static void bind(lam_builder *builder, const void *def) {
    (void)def;
    suspicion_plan *plan = lam_builder_plan(builder);
    plan->thief = lam_builder_bind(builder, "thief", lam_percept_table());
    plan->noise = lam_builder_bind(builder, "noise", lam_percept_table());
    plan->wariness = lam_builder_trait(builder, "wariness", 1);
    plan->calm = lam_builder_trait(builder, "calm", 0.1f);
    lam_builder_subscribe(builder, lam_builder_topic(builder, LAM_SIGHTING_TOPIC));
}

static void update(lam_self *self) {
    const suspicion_plan *plan = self->plan;
    while (lam_self_next(self)) {
        const lam_percept *thief = lam_self_fact(self, plan->thief);
        float *level = lam_self_edit(self, plan->level);
        lam_vec2 *clue = lam_self_edit(self, plan->clue);
        bool *fresh = lam_self_edit(self, plan->fresh);
        const bool called = self->has_mail; /* another guard has told him */
        const lam_slot source = thief->visible || called ? plan->thief : plan->noise;
        const lam_percept *sign = lam_self_fact(self, source);
        float rate = -lam_self_float(self, plan->calm);
        if (sign->known) {
            rate = lam_self_float(self, plan->wariness) * lam_lerp(0.2f, 1.2f, sign->strength);
            *clue = sign->position;
            *fresh = true;
        } else if (is_near(self->body, *clue, 3)) {
            *fresh = false;
        }
        *level = called ? 1 : lam_clamp(*level + rate * self->elapsed, 0, 1);
    }
}

const lam_layer_def suspicion_layer = {"suspicion", sizeof(suspicion_plan), declare, bind, update};
