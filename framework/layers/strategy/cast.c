/* Roles: compiling them, scoring the members for them, and seating the best. */
#include "plan.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

static const float usual_stickiness = 0.25f;
static const float usual_tenure = 1;

/* Lengths are the game's own, so by default the holder of a role with `near` counts as nearer by
 * this share of its distance, and by its radius. */
static const float usual_lead = 0.1f;

lam_variable lami_role_fact(lam_compiler *compiler, const char *role, const char *part) {
    char name[2 * LAM_NAME_LENGTH];
    snprintf(name, sizeof name, "roles.%s.%s", role, part);
    return lam_compiler_declare(compiler, name, LAM_FLOAT);
}

static void compile_archetypes(lam_compiler *compiler, const char *list, role_plan *role) {
    uint32_t count = 0;
    lam_word word;
    for (const char *rest = list; lam_word_next(&rest, &word);) {
        count++;
    }
    role->archetypes = lam_compiler_allocate(compiler, count, sizeof *role->archetypes);
    while (role->archetypes && lam_word_next(&list, &word)) {
        role->archetypes[role->archetype_count++] = lam_compiler_text(compiler, word.text);
    }
}

/* It becomes part of facts' names, and is listed among others. */
static bool is_one_word(const char *name) {
    for (const char *at = name; *at; at++) {
        const bool is_letter = (*at >= 'a' && *at <= 'z') || (*at >= 'A' && *at <= 'Z') ||
                               *at == '_' || (unsigned char)*at >= 0x80;
        if (!is_letter && (at == name || *at < '0' || *at > '9')) {
            return false;
        }
    }
    return true;
}

static void probe_role(lam_turn *turn, const void *plan, const void *item, lam_part_info *info) {
    (void)plan;
    const role_plan *role = item;
    const double count = lam_turn_get(turn, (lam_variable){LAM_FLOAT, role->count_fact});
    info->status = count > 0 ? LAM_PART_RUNNING : LAM_PART_IDLE;
    lam_part_note(info, "role of %.0f member%s", count, count == 1 ? "" : "s");
}

static void compile_role(lam_compiler *compiler, const lam_role_def *def, role_plan *role,
                         lam_role_need *need) {
    const uint32_t count = def->count != 0 ? def->count : 1;
    *need = (lam_role_need){def->optional ? 0 : count, def->most != 0 ? def->most : count};
    if (need->most < count) {
        lam_compiler_fault(compiler, &def->most, LAM_INVALID, "`most` is %u, below its count of %u",
                           need->most, count);
    }
    role->text = lam_compiler_text(compiler, def->name);
    role->name = lam_compiler_name(compiler, def->name);
    lam_compiler_define(compiler, LAM_TERMS_ROLES, def->name);
    if (!is_one_word(def->name)) {
        lam_compiler_fault(compiler, def->name, LAM_INVALID,
                           "a role's name is one word of letters, digits and underscores");
        return;
    }
    lam_compiler_probe(compiler, probe_role, role);
    role->count_fact = lami_role_fact(compiler, def->name, "count").offset;
    role->distance_fact = lami_role_fact(compiler, def->name, "distance").offset;
    role->when = lami_survey_compile(compiler, def->when);
    role->score = lami_survey_compile(compiler, def->score);
    role->near = lam_compiler_target(compiler, def->near, NULL);
    compile_archetypes(compiler, def->archetype, role);
    lam_compiler_caption(compiler, "%u to %u%s%s", need->least, need->most,
                         def->when ? " when " : "", def->when ? def->when : "");
}

void lami_cast_compile(lam_compiler *compiler, const lam_cast_def *def, cast_plan *cast) {
    cast->stickiness = lam_compiler_number(compiler, "stickiness", &def->stickiness, 0, FLT_MAX);
    const uint32_t tenure = lam_compiler_ticks(compiler, "tenure", &def->tenure);
    cast->tenure = tenure != 0 ? tenure : lam_compiler_ticks(compiler, "tenure", &usual_tenure);
    if (!lam_compiler_list(compiler, "roles", def->roles, def->role_count, LAM_MAX_ROLES) ||
        !lam_compiler_unique(compiler, "role", def->roles, def->role_count, sizeof *def->roles)) {
        return;
    }
    cast->roles = lam_compiler_allocate(compiler, def->role_count, sizeof *cast->roles);
    cast->count = cast->roles ? def->role_count : 0;
    for (uint32_t i = 0; i < cast->count; i++) {
        cast->roles[i].text = "";
        if (lam_compiler_enter(compiler, "role", def->roles[i].name, &def->roles[i])) {
            compile_role(compiler, &def->roles[i], &cast->roles[i], &cast->needs[i]);
        }
        lam_compiler_leave(compiler);
    }
}

void lami_cast_enlist(lam_compiler *compiler, strategy_plan *layer, const lam_cast_def *def,
                      cast_plan *cast) {
    uint64_t needed = 0;
    for (uint32_t i = 0; i < cast->count; i++) {
        needed += cast->needs[i].least;
        for (uint32_t other = 0; other < layer->cast.count; other++) {
            if (lam_name_equal(cast->roles[i].name, layer->cast.roles[other].name)) {
                lam_compiler_fault(compiler, def->roles[i].name, LAM_INVALID,
                                   "'%s' is a standing role too, and the two would share their "
                                   "facts; rename one",
                                   def->roles[i].name);
            }
        }
    }
    if (needed > layer->capacity) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID,
                           "the play needs more members than the layer's `capacity` of %u",
                           layer->capacity);
    }
    cast->next = layer->play_casts;
    layer->play_casts = cast;
}

static bool is_of_archetype(const lam_world *world, const role_plan *role, lam_agent member) {
    const char *own = lam_archetype_name(world, lam_agent_archetype(world, member));
    for (uint32_t i = 0; i < role->archetype_count; i++) {
        if (strcmp(role->archetypes[i], own) == 0) {
            return true;
        }
    }
    return role->archetype_count == 0;
}

/* A group compiles ahead of its members' archetypes, so their names are checked only now. */
static void check_archetypes(lam_self *self, const role_plan *role) {
    const roll *state = lam_self_state(self, ((const strategy_plan *)self->plan)->roll);
    for (uint32_t i = 0; state->count > 0 && i < role->archetype_count; i++) {
        if (lam_archetype_find(self->world, role->archetypes[i]).id == 0) {
            lam_self_warn(self,
                          "the role '%s' is for the archetype '%s', but there is none of that "
                          "name",
                          role->text, role->archetypes[i]);
        }
    }
}

static float distance_to(const lam_self *self, lam_agent member, lam_vec2 place) {
    lam_vec2 position;
    return lami_member_position(self->world, member, &position)
               ? lam_plane_distance(self->plane, position, place)
               : LAM_NEVER;
}

/* NULL for one in another play, or in none. */
static post *post_in(seat *member, uint32_t play) {
    return play == 0 ? &member->standing : member->play == play ? &member->part : NULL;
}

/* What keeps a role with its holder where the definition gives no `stickiness`. */
static float usual_edge(const lam_self *self, const role_plan *role, lam_agent member,
                        float distance) {
    if (role->near.kind == LAM_TARGET_NONE) {
        return usual_stickiness;
    }
    const lam_body *body = lam_agent_body(self->world, member);
    return (role->score ? usual_stickiness : 0) + usual_lead * distance + (body ? body->radius : 0);
}

/* Stores one role's score for each seat. */
static void score_role(lam_self *self, const cast_plan *cast, uint32_t index, uint32_t play,
                       float *scores) {
    const role_plan *role = &cast->roles[index];
    const seating all = seating_of(self);
    const lam_percept near = lam_self_target(self, &role->near);
    float eligible[LAM_MAX_CANDIDATES];
    float suited[LAM_MAX_CANDIDATES];
    check_archetypes(self, role);
    if (role->when) {
        lami_survey_run(self, role->when, eligible);
    }
    if (role->score) {
        lami_survey_run(self, role->score, suited);
    }
    for (uint32_t i = 0; i < all.count; i++) {
        seat *member = &all.seats[i];
        const post *held = post_in(member, play);
        const bool is_taken = play != 0 && member->play != 0 && member->play != play;
        float score = role->score ? suited[i] : 0;
        if (is_taken || is_resting(member, self->tick) ||
            (role->when && (eligible[i] == 0 || isinf(eligible[i]))) ||
            !is_of_archetype(self->world, role, member->agent)) {
            score = LAM_INELIGIBLE;
        } else {
            const float distance = near.known ? distance_to(self, member->agent, near.position) : 0;
            score -= distance;
            if (cast->stickiness == 0 && held && lam_name_equal(held->role, role->name)) {
                score += usual_edge(self, role, member->agent, distance);
            }
        }
        scores[(size_t)i * cast->count + index] = score;
    }
}

static lam_candidate candidate_of(const cast_plan *cast, const post *held, uint32_t tick) {
    for (uint32_t i = 0; held && i < cast->count; i++) {
        if (lam_name_equal(cast->roles[i].name, held->role)) {
            return (lam_candidate){(uint8_t)(i + 1), tick - held->since < cast->tenure};
        }
    }
    return (lam_candidate){0};
}

void lami_seat_cast(seat *member, lam_name role, uint32_t play, uint32_t tick) {
    if (play != 0 && role.id != 0 && member->play != play) {
        member->play = play;
        member->part = (post){0};
    }
    post *held = post_in(member, play);
    if (held && !lam_name_equal(held->role, role)) {
        *held = (post){role, tick};
    }
    if (held && play != 0) {
        member->play = role.id != 0 ? play : 0;
        member->play_renewed = role.id != 0;
    }
}

const role_plan *lami_cast_run(lam_self *self, const cast_plan *cast, uint32_t play) {
    const seating all = seating_of(self);
    float scores[LAM_MAX_CANDIDATES * LAM_MAX_ROLES];
    lam_candidate candidates[LAM_MAX_CANDIDATES];
    for (uint32_t i = 0; i < cast->count; i++) {
        score_role(self, cast, i, play, scores);
    }
    for (uint32_t i = 0; i < all.count; i++) {
        candidates[i] = candidate_of(cast, post_in(&all.seats[i], play), self->tick);
    }
    const lam_casting casting = {cast->count > 0 ? cast->needs : NULL,
                                 cast->count,
                                 candidates,
                                 all.count,
                                 scores,
                                 cast->stickiness};
    lam_error error;
    if (lam_roles_assign(&casting, &error) != LAM_OK) {
        lam_self_fail(self, "%s", error.message);
    }
    const uint32_t lacking = lam_roles_short(&casting);
    for (uint32_t i = 0; (play == 0 || lacking == 0) && i < all.count; i++) {
        const uint32_t role = candidates[i].role;
        lami_seat_cast(&all.seats[i], role != 0 ? cast->roles[role - 1].name : (lam_name){0}, play,
                       self->tick);
    }
    return lacking != 0 ? &cast->roles[lacking - 1] : NULL;
}

void lami_cast_publish(const lam_self *self, const cast_plan *cast, uint32_t play) {
    const seating all = seating_of(self);
    for (uint32_t index = 0; index < cast->count; index++) {
        const role_plan *role = &cast->roles[index];
        const lam_percept near = lam_self_target(self, &role->near);
        float count = 0;
        float distance = LAM_NEVER;
        for (uint32_t i = 0; i < all.count; i++) {
            const post *held = post_in(&all.seats[i], play);
            if (!held || !lam_name_equal(held->role, role->name)) {
                continue;
            }
            count++;
            if (near.known) {
                distance = lam_min(distance, distance_to(self, all.seats[i].agent, near.position));
            }
        }
        *(float *)(self->facts + role->count_fact) = count;
        *(float *)(self->facts + role->distance_fact) = distance;
    }
}

void lami_casts_prime(const lam_self *self) {
    const strategy_plan *plan = self->plan;
    for (const cast_plan *cast = plan->play_casts; cast; cast = cast->next) {
        for (const role_plan *role = cast->roles; role != cast->roles + cast->count; role++) {
            if (*(const float *)(self->facts + role->count_fact) == 0) {
                *(float *)(self->facts + role->distance_fact) = LAM_NEVER;
            }
        }
    }
}
