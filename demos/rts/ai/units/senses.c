/* What a unit makes of all that its side sees, as three computed percepts:
 *
 *     best_target   whom to strike, remembered for a moment once out of sight. Known or not,
 * `count` is of all foes in the side's sight, and `awareness` is 1 if any is near nearest_press
 * whom to keep its range from worst_peril   whom to run from. `strength` is the odds against it,
 * `count` its armed friends nearby, and `impact` is 0 if that one would catch it
 */
#include "corps.h"

#include <lamina/layers/perception/computation.h>

/* Seconds. */
static const float MEMORY = 1.2f;
static const float LATELY = 1.5f;
static const float OBEDIENCE = 2; /* a worker minds a new order rather than what only threatens */

static const float NERVE = 5; /* of getting nowhere, after which a worker goes on regardless */
static const float PERSISTENCE = 7; /* likewise, after which any unit lets be those out of range */

/* Tiles. */
static const float HELPING_REACH = 11; /* toward one that is hurting a friend */
static const float LEASH = 14;         /* from an idle unit's post, beyond its range */
static const float FRIGHT = 2.5f;      /* beyond a soldier's range, at which a worker runs */
static const float HEAD_START = 1.5f;  /* of one who runs as fast, beyond which it is let go */
static const float BATTLE = 20;        /* from a foe, within which it is in one */
static const float NEIGHBOURHOOD = 9;

/* Each multiplies a target's worth. */
static const float LOYALTY = 1.4f;     /* it is the present one */
static const float AT_HAND = 1.5f;     /* it is in range */
static const float HARMLESS = 0.03f;   /* a building with no weapon */
static const float SPOKEN_FOR = 0.15f; /* the others' next blows will kill it */
static const float DOOMED = 0.01f;     /* the shots in flight will */
static const float THRONGED = 0.3f;    /* there is no room to get at it */

static const float KEPT_RANGE = 0.8f; /* a share of its own */

enum {
    THRONG = 5
};

static void bind(lam_builder *builder, const void *settings, void *plan) {
    (void)settings;
    *(const corps **)plan = corps_of(lam_builder_world(builder));
}

static lam_percept percept_of(const lam_self *self, const unit *me, const game_thing *thing) {
    return (lam_percept){true,
                         true,
                         corps_entry_of(me->all, thing->id)->agent,
                         thing->position,
                         thing->velocity,
                         me->all->kinds[thing->kind].radius,
                         corps_distance(me->thing->position, thing->position),
                         .strength = 1,
                         .awareness = 1,
                         .impact = LAM_NEVER,
                         .count = 1,
                         .tick = self->tick};
}

/* A look round at the foes in sight. */
typedef struct scan {
    unit me;
    uint32_t present; /* the last one chosen */
    float reach;      /* the gap within which any counts */
    float helping;    /* and one that is hurting a friend */
    const game_thing *best;
    float score;
} scan;

static void look(scan *look_round, float range, lam_spatial_visitor *visit) {
    const unit *me = &look_round->me;
    const float own = me->kind->size > 0 ? (float)me->kind->size : me->kind->radius;
    if (me->all->foe_count > 0) {
        lam_spatial_query(me->all->foes, &(lam_spatial_filter){me->thing->position, range + own},
                          visit, look_round);
    }
}

/* ---- Whom to strike ---- */

static bool is_getting_away(const unit *me, const game_thing *foe, float gap) {
    return gap > me->kind->weapon.range + HEAD_START && unit_is_left_by(me, foe, 0.9f) &&
           corps_since(me->all, corps_entry_of(me->all, foe->id)->struck) > LATELY;
}

static bool is_fair_game(const scan *look_round, const game_thing *foe, float gap) {
    const unit *me = &look_round->me;
    const model_kind *kind = &me->all->kinds[foe->kind];
    const bool is_hurting = corps_since(me->all, corps_entry_of(me->all, foe->id)->struck) < LATELY;
    if (gap >
        (is_hurting || foe->id == look_round->present ? look_round->helping : look_round->reach)) {
        return false;
    }
    if (kind->size > 0 && !kind->vital && kind->weapon.damage == 0) {
        return foe->id == me->member->breach;
    }
    if (me->member->order.verb != GAME_IDLE || gap <= me->kind->weapon.range) {
        return me->kind->load == 0 || me->member->order.verb != GAME_IDLE || is_hurting;
    }
    return (me->kind->load == 0 || (is_hurting && kind->load > 0)) &&
           corps_distance(foe->position, me->member->post) < LEASH + me->kind->weapon.range;
}

/* The harm that it does, for each blow that it takes to stop that. */
static float worth_of(const scan *look_round, const corps_sighting *sighting, float gap) {
    const unit *me = &look_round->me;
    const game_thing *foe = sighting->thing;
    const model_kind *kind = &me->all->rules.kinds[foe->kind];
    const corps_entry *entry = corps_entry_of(me->all, foe->id);
    const float blow = me->all->dealt[me->thing->kind][foe->kind];
    const bool is_armed = kind->weapon.damage > 0 && foe->built >= 1;
    const float threat = is_armed ? (me->all->taken[me->thing->kind][foe->kind] +
                                     kind->weapon.damage / kind->weapon.reload) /
                                        2
                                  : 0;
    const float left =
        foe->health - (me->all->minds->seen.tick <= entry->landed ? entry->incoming : 0);
    const corps_deed *own = &me->member->deed;
    const bool is_mine = own->claim == foe->id;
    const float others = sighting->volley - (is_mine && own->act == GAME_STRIKE ? blow : 0);
    const float walk = lam_max(gap - me->kind->weapon.range, 0);
    float worth = (threat + 1) * blow / (lam_max(left, 0) + blow) / (1 + walk);
    worth *= kind->weapon.damage > 0 || kind->size == 0 ? 1 : HARMLESS;
    worth *= foe->id == look_round->present ? LOYALTY : 1;
    worth *= walk == 0 ? AT_HAND : 1;
    worth *= left <= 0 ? DOOMED : others >= left ? SPOKEN_FOR : 1;
    const bool is_thronged = walk > 0 && me->kind->weapon.shot_speed == 0 &&
                             sighting->claims - is_mine >= THRONG * (1 + kind->size);
    return is_thronged ? worth * THRONGED : worth;
}

/* Nobody sets out round a lake after one whom it only sees across it. The way to one that it is
 * after already may lead round a corner. */
static bool can_get_at(const unit *me, const game_thing *foe, float gap, bool is_present) {
    const model_kind *kind = &me->all->kinds[foe->kind];
    const float walk = gap - me->kind->weapon.range;
    if (walk <= 0) {
        return true;
    }
    const lam_vec2 from = me->thing->position;
    const lam_vec2 stand =
        lam_vec2_advance(from, lam_vec2_normalize(lam_vec2_subtract(foe->position, from)), walk);
    lam_vec2 berth;
    return (me->member->order.verb == GAME_IDLE || unit_stalled(me) < PERSISTENCE) &&
           (is_present || ground_is_level(me->all, from, stand)) &&
           ((me->kind->weapon.shot_speed > 0 && ground_connects(me, stand)) ||
            (kind->size > 0 ? ground_berth(me, &(ground_wish){kind, foe->position}, &berth)
                            : ground_connects(me, foe->position)));
}

static bool weigh_target(void *context, const lam_spatial_item *item, lam_vec2 offset) {
    scan *look_round = context;
    const unit *me = &look_round->me;
    const corps_sighting *sighting = corps_find(me->all, item->id);
    const game_thing *foe = sighting->thing;
    const float gap = me->kind->size > 0 || me->all->kinds[foe->kind].size > 0
                          ? unit_gap(me, foe)
                          : lam_vec2_length(offset) - item->radius - me->kind->radius;
    if (is_fair_game(look_round, foe, gap)) {
        const float score = worth_of(look_round, sighting, gap);
        if (score > look_round->score && !is_getting_away(me, foe, gap) &&
            can_get_at(me, foe, gap, foe->id == look_round->present)) {
            look_round->score = score;
            look_round->best = foe;
        }
    }
    return true;
}

/* False if its order leaves it no choice of target. */
static bool set_reach(scan *look_round) {
    const unit *me = &look_round->me;
    const float range = me->kind->weapon.range;
    const uint32_t verb = me->member->order.verb;
    if (me->kind->size > 0 || verb == GAME_HOLD) {
        look_round->reach = look_round->helping = range;
        return me->thing->built >= 1;
    }
    const corps_squad *squad = squad_of(me->all, &me->member->order);
    look_round->helping = lam_max(HELPING_REACH, range + 2);
    look_round->reach =
        squad && corps_since(me->all, squad->contact) < LATELY
            ? look_round->helping
            : lam_max(range + 1, me->kind->sight * (verb == GAME_IDLE ? 0.7f : 0.9f));
    return verb == GAME_IDLE || verb == GAME_ATTACK_MOVE;
}

static void update_target(const lam_self *self, const corps *all, lam_percept *target) {
    scan look_round = {0};
    if ((all->foe_count == 0 && !target->known) || !unit_of(self, all, &look_round.me) ||
        look_round.me.kind->weapon.damage == 0 || !set_reach(&look_round)) {
        *target = (lam_percept){0};
        return;
    }
    /* Its agent goes when it leaves sight, so the id is taken from the claim. */
    const uint32_t claim = look_round.me.member->deed.claim;
    look_round.present = target->known && corps_is_id(claim) ? claim : 0;
    /* In the thick of a fight there is one at hand, and the rest need not be weighed. */
    const float near = look_round.me.kind->weapon.range + 2;
    look(&look_round, lam_min(near, look_round.helping), weigh_target);
    if (near < look_round.helping &&
        (!look_round.best || all->kinds[look_round.best->kind].size > 0)) {
        look(&look_round, look_round.helping, weigh_target);
    }
    if (look_round.best) {
        *target = percept_of(self, &look_round.me, look_round.best);
        return;
    }
    const uint32_t lost = look_round.present;
    target->visible = false;
    target->age = (float)(self->tick - target->tick) * self->tick_seconds;
    if (lost == 0 || corps_find(all, lost) || corps_entry_of(all, lost)->dead == lost ||
        target->age > MEMORY || look_round.reach == look_round.me.kind->weapon.range) {
        *target = (lam_percept){0};
    }
}

static bool note_any(void *context, const lam_spatial_item *item, lam_vec2 offset) {
    (void)item;
    (void)offset;
    *(float *)context = 1;
    return false;
}

static void choose_target(const lam_self *self, const void *plan, void *user, void *value) {
    (void)user;
    const corps *all = *(const corps *const *)plan;
    lam_percept *target = value;
    update_target(self, all, target);
    target->count = all->foe_count;
    if (!target->known && all->foe_count > 0) {
        lam_spatial_query(all->foes, &(lam_spatial_filter){self->body->position, BATTLE}, note_any,
                          &target->awareness);
    }
}

/* ---- Whom to keep its range from ---- */

static bool weigh_press(void *context, const lam_spatial_item *item, lam_vec2 offset) {
    scan *look_round = context;
    const unit *me = &look_round->me;
    const game_thing *foe = corps_thing(me->all, item->id);
    const model_kind *kind = &me->all->rules.kinds[foe->kind];
    const float score = 1 / (1 + lam_vec2_length_squared(offset));
    if (kind->size == 0 && kind->weapon.damage > 0 && kind->speed <= me->kind->speed &&
        kind->weapon.range < look_round->reach &&
        (me->inner->reload > 2 || me->member->deed.claim == foe->id) && score > look_round->score) {
        look_round->score = score;
        look_round->best = foe;
    }
    return true;
}

static void find_press(const lam_self *self, const void *plan, void *user, void *value) {
    (void)user;
    const corps *all = *(const corps *const *)plan;
    scan look_round = {0};
    if (all->foe_count > 0 && unit_of(self, all, &look_round.me) &&
        look_round.me.kind->weapon.shot_speed > 0 &&
        look_round.me.member->order.verb != GAME_MOVE &&
        look_round.me.member->order.verb != GAME_HOLD) {
        look_round.reach = KEPT_RANGE * look_round.me.kind->weapon.range;
        look(&look_round, look_round.reach, weigh_press);
    }
    *(lam_percept *)value =
        look_round.best ? percept_of(self, &look_round.me, look_round.best) : (lam_percept){0};
}

/* ---- Whom to run from ---- */

static bool weigh_fright(void *context, const lam_spatial_item *item, lam_vec2 offset) {
    (void)offset;
    scan *look_round = context;
    const unit *me = &look_round->me;
    const game_thing *foe = corps_thing(me->all, item->id);
    const model_kind *kind = &me->all->rules.kinds[foe->kind];
    if (kind->weapon.damage == 0 || kind->load > 0 || kind->size > 0) {
        return true;
    }
    const float score = kind->weapon.range + look_round->reach - unit_gap(me, foe);
    if (score > look_round->score &&
        (kind->weapon.shot_speed > 0 ||
         ground_is_level(me->all, me->thing->position, foe->position))) {
        look_round->score = score;
        look_round->best = foe;
    }
    return true;
}

/* A builder stays at its work, and a worker that another bullies at its own, until half dead. */
static const game_thing *worker_peril(const unit *me, const game_thing *striker, bool afraid) {
    const uint32_t verb = me->member->order.verb;
    if (verb != GAME_IDLE && verb != GAME_GATHER && verb != GAME_BUILD) {
        return NULL;
    }
    if (me->inner->shelter == 0 && unit_stalled(me) > NERVE) {
        return NULL;
    }
    const bool is_stout = verb == GAME_BUILD || (striker && me->all->kinds[striker->kind].load > 0);
    if (striker && (!is_stout || me->member->health < 0.5f)) {
        return striker;
    }
    if (!afraid && (verb == GAME_BUILD ||
                    (verb != GAME_IDLE && corps_since(me->all, me->member->posted) < OBEDIENCE))) {
        return NULL;
    }
    scan look_round = {*me, .reach = me->inner->shelter != 0 ? 3 * FRIGHT
                                     : afraid                ? 2 * FRIGHT
                                                             : FRIGHT};
    look(&look_round, look_round.reach + NEIGHBOURHOOD, weigh_fright);
    return look_round.best;
}

/* The strength of a body of troops goes as the square of this sum. */
typedef struct muster {
    const corps *all;
    float strength;
    uint32_t count;
} muster;

static void enrol(muster *troops, const game_thing *thing) {
    const model_kind *kind = &troops->all->rules.kinds[thing->kind];
    if (kind->weapon.damage > 0 && thing->built >= 1) {
        troops->strength += sqrtf(thing->health * kind->weapon.damage / kind->weapon.reload) *
                            (kind->load > 0 ? 0.3f : 1);
        troops->count += kind->load == 0;
    }
}

static bool enrol_foe(void *context, const lam_spatial_item *item, lam_vec2 offset) {
    (void)offset;
    enrol(context, corps_thing(((muster *)context)->all, item->id));
    return true;
}

static bool enrol_friend(void *context, const lam_spatial_item *item, lam_vec2 offset) {
    (void)offset;
    const corps *all = ((muster *)context)->all;
    const lam_world *world = all->minds->world;
    const uint32_t id = (uint32_t)lam_agent_id(world, lam_world_roster(world).agents[item->id]);
    if (game_side_of(id) == all->minds->side && corps_find(all, id)) {
        enrol(context, corps_thing(all, id));
    }
    return true;
}

static void weigh_odds(const lam_self *self, const unit *me, lam_percept *peril) {
    const lam_spatial_filter round = {me->thing->position, NEIGHBOURHOOD};
    muster foes = {me->all}, friends = {me->all};
    lam_spatial_query(me->all->foes, &round, enrol_foe, &foes);
    lam_spatial_query(lam_world_index(self->world), &round, enrol_friend, &friends);
    peril->strength = foes.strength / lam_max(friends.strength, 1);
    peril->count = friends.count - (friends.count > 0);
}

static void find_peril(const lam_self *self, const void *plan, void *user, void *value) {
    (void)user;
    const corps *all = *(const corps *const *)plan;
    lam_percept *peril = value;
    const lam_percept was = *peril;
    unit me;
    *peril = (lam_percept){0};
    if (all->foe_count == 0 || !unit_of(self, all, &me)) {
        return;
    }
    const uint32_t verb = me.member->order.verb;
    const game_thing *foe =
        corps_since(all, me.member->hurt) < LATELY ? corps_thing(all, me.member->hurt_by) : NULL;
    if (me.kind->load > 0) {
        foe = worker_peril(&me, foe, was.known);
    } else if (verb != GAME_IDLE && verb != GAME_ATTACK_MOVE) {
        return;
    }
    if (!foe) {
        return;
    }
    *peril = percept_of(self, &me, foe);
    peril->impact = all->rules.kinds[foe->kind].speed >= me.kind->speed ? 0 : LAM_NEVER;
    if (me.kind->load > 0) {
        return;
    }
    /* The odds are dear to count, and are as they were unless it has just been hit again. */
    if (was.known && corps_since(all, me.member->hurt) > self->elapsed) {
        peril->strength = was.strength;
        peril->count = was.count;
    } else {
        weigh_odds(self, &me, peril);
    }
}

/* ---- Causes ---- */

static void explain_choice(const lam_self *self, const void *plan, const lam_percept *chosen,
                           const char *verb, lam_reason *reason) {
    const assembly *minds = (*(const corps *const *)plan)->minds;
    const uint32_t id = (uint32_t)lam_agent_id(self->world, chosen->agent);
    const ledger_other *seen =
        chosen->visible && minds->staff.ledger ? ledger_find_other(minds->staff.ledger, id) : NULL;
    reason->verb = chosen->visible ? verb
                   : chosen->known ? "lost sight of its {name}"
                                   : "has no {name}";
    reason->parent = seen ? seen->cause : (lam_cause){0};
}

static void explain_target(lam_self *self, const void *plan, void *user, const void *value,
                           lam_reason *reason) {
    (void)user;
    explain_choice(self, plan, value, "picked {subject} as its best target", reason);
}

static void explain_press(lam_self *self, const void *plan, void *user, const void *value,
                          lam_reason *reason) {
    (void)user;
    explain_choice(self, plan, value, "{subject}, whom it outranges, came close", reason);
}

static void explain_peril(lam_self *self, const void *plan, void *user, const void *value,
                          lam_reason *reason) {
    (void)user;
    explain_choice(self, plan, value, "is in peril from {subject}", reason);
}

lam_status senses_register(lam_world *world) {
    static const char *const names[] = {"best_target", "nearest_press", "worst_peril"};
    lam_computation computations[] = {{choose_target, .explain = explain_target},
                                      {find_press, .explain = explain_press},
                                      {find_peril, .explain = explain_peril}};
    lam_status status = LAM_OK;
    for (uint32_t i = 0; status == LAM_OK && i < LAM_COUNT(names); i++) {
        computations[i].bind = bind;
        computations[i].plan_size = sizeof(const corps *);
        computations[i].table = lam_percept_table();
        status = lam_computation_register(world, names[i], &computations[i]);
    }
    return status;
}
