/* What the units' actions have in common. */
#include "corps.h"

/* In tiles. Nearer to its goal than this, a unit no longer goes round hazards. */
static const float WARY_BEYOND = 12;
static const float BACKING_ROOM = 1.5f;

/* Until then, what motion says may be of the goal before. */
static const float SETTLING_SECONDS = 0.3f;

static const lam_field berth_fields[] = {
    LAM_FIELD(unit_berth, id, LAM_UINT32),
    LAM_FIELD(unit_berth, revision, LAM_UINT32),
    LAM_FIELD(unit_berth, place, LAM_VEC2),
    LAM_FIELD(unit_berth, found, LAM_BOOL),
};
const lam_table unit_berth_table = LAM_TABLE(unit_berth, berth_fields);

unit unit_at(const corps *all, uint32_t slot) {
    const game_sight *seen = &all->minds->seen;
    return (unit){all, &seen->own[slot], &seen->inner[slot], &all->kinds[seen->own[slot].kind],
                  &all->members[slot]};
}

bool unit_of(const lam_self *self, const corps *all, unit *me) {
    const uint32_t id = (uint32_t)lam_agent_id(self->world, self->agent);
    if (game_side_of(id) != all->minds->side || !corps_find(all, id)) {
        return false;
    }
    *me = unit_at(all, game_slot_of(id));
    return true;
}

bool unit_acting(const lam_self *self, const lam_activity *activity, unit *me) {
    return unit_of(self, ((const unit_plan *)activity->plan)->all, me);
}

float unit_gap(const unit *me, const game_thing *other) {
    return model_gap_between(me->kind, me->thing->position, &me->all->kinds[other->kind],
                             other->position);
}

bool unit_is_left_by(const unit *me, const game_thing *other, float share) {
    const lam_vec2 away =
        lam_vec2_normalize(lam_vec2_subtract(other->position, me->thing->position));
    return lam_vec2_dot(other->velocity, away) > share * me->kind->speed;
}

static void declare(lam_builder *builder, const lam_action_setup *setup) {
    unit_plan *plan = setup->plan;
    lam_world *world = lam_builder_world(builder);
    const lam_signal deed = lam_signal_declare(world, &(lam_signal_def){"deed", &corps_deed_table});
    plan->all = corps_of(world);
    plan->deed = lam_action_source(builder, setup, deed);
    lam_action_listen(builder, setup, LAM_TOPIC_ORDER);
}

static void bind(lam_builder *builder, const lam_action_setup *setup) {
    unit_plan *plan = setup->plan;
    if (lam_builder_fact_table(builder, "arrived")) {
        plan->arrived = lam_builder_bind(builder, "arrived", lam_type_table(LAM_BOOL));
        plan->unreachable = lam_builder_bind(builder, "unreachable", lam_type_table(LAM_BOOL));
    }
}

lam_status unit_action_register(lam_world *world, lam_action_def def) {
    def.plan_size = sizeof(unit_plan);
    def.declare = declare;
    def.bind = bind;
    return lam_action_register(world, &def);
}

void unit_do(lam_self *self, const lam_activity *activity, corps_deed deed) {
    lam_self_write(self, ((const unit_plan *)activity->plan)->deed,
                   &(lam_write){LAM_PAYLOAD(deed)});
}

void unit_stop(lam_self *self, const lam_activity *activity) {
    lam_activity_move(self, activity, &(lam_goal){LAM_GOAL_STOP});
}

/* A search for a safe way to a place that is not safe would try half the map. */
corps_stance unit_stance(const corps *all, lam_vec2 from, lam_vec2 to) {
    return corps_distance(from, to) > WARY_BEYOND && all->hazard &&
                   lam_influence_sample(all->hazard, to, NULL) <= 0
               ? CORPS_WARY
               : CORPS_BOLD;
}

corps_stance unit_walk(lam_self *self, const lam_activity *activity, lam_vec2 place) {
    unit me;
    /* From inside a shelter, motion would find no way and not soon look again. */
    if (unit_acting(self, activity, &me) && me.inner->shelter == 0) {
        lam_activity_move(self, activity, &(lam_goal){LAM_GOAL_ARRIVE, .position = place});
    }
    return unit_stance(((const unit_plan *)activity->plan)->all, self->body->position, place);
}

static bool motion_says(const lam_self *self, const lam_activity *activity, lam_slot flag) {
    return flag.id != 0 && activity->seconds > SETTLING_SECONDS &&
           *(const bool *)lam_self_fact(self, flag);
}

bool unit_has_arrived(const lam_self *self, const lam_activity *activity) {
    return motion_says(self, activity, ((const unit_plan *)activity->plan)->arrived);
}

bool unit_finds_no_way(const lam_self *self, const lam_activity *activity) {
    return motion_says(self, activity, ((const unit_plan *)activity->plan)->unreachable);
}

void unit_back_off(lam_self *self, const lam_activity *activity, const unit *me, lam_vec2 from) {
    /* Straight away, and then 40 and 80 degrees to either side. */
    static const lam_vec2 turns[] = {
        {1, 0}, {0.766f, 0.643f}, {0.766f, -0.643f}, {0.174f, 0.985f}, {0.174f, -0.985f}};
    const lam_vec2 position = me->thing->position;
    const lam_vec2 away = lam_vec2_normalize(lam_vec2_subtract(position, from));
    for (uint32_t i = 0; i < LAM_COUNT(turns); i++) {
        const lam_vec2 way = lam_vec2_rotate(away, turns[i]);
        if (lam_terrain_is_clear(me->all->terrain, position,
                                 lam_vec2_advance(position, way, BACKING_ROOM),
                                 me->kind->radius / 2)) {
            const lam_goal goal = {LAM_GOAL_TRAVEL,
                                   .velocity = lam_vec2_scale(way, me->kind->speed)};
            lam_activity_move(self, activity, &goal);
            return;
        }
    }
    unit_stop(self, activity);
}

bool unit_keep_berth(const unit *me, unit_berth *berth, uint32_t id, const ground_wish *wish) {
    const uint32_t revision = lam_terrain_revision(me->all->terrain);
    const bool holds = berth->id == id && berth->found && !wish->founding &&
                       (berth->revision == revision || ground_connects(me, berth->place));
    if (!holds && (berth->id != id || berth->revision != revision)) {
        berth->found = ground_berth(me, wish, &berth->place);
    }
    berth->id = id;
    berth->revision = revision;
    return berth->found;
}
