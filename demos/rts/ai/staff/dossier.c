#include "dossier.h"

#include <lamina/core/cause.h>
#include <lamina/core/fact.h>
#include <lamina/core/standard.h>
#include <lamina/core/tap.h>

static const float review_seconds = 1;
static const float together_seconds = 20; /* units seen within so long are counted together */
static const float look_seconds = 10;     /* and buildings as one look at the town */
static const float town_reach = 14;       /* from a building, within which a foe is attacking */
static const float no_telling = 1e9f;
static const float tolerance = 1.02f; /* above a kind's own number, which betrays a technology */
static const float worth_of_range = 0.06f; /* for each tile: the free blows that it gives */

enum {
    WORKERS_OF_AN_ATTACK = 3 /* fewer are scouts */
};

static const char *const fact_names[] = {"foe.army",      "foe.confidence",  "foe.attacks",
                                         "foe.attack_in", "foe.attack_size", "foe.steadiness",
                                         "foe.matches"};

/* The model's kinds are the rules' kinds, and then their technologies. */
typedef struct dossier {
    const staff *office;
    lam_opponent model;
    lam_topic review, inferred;
    lam_fact facts[LAM_COUNT(fact_names)];
    lam_fact approach;
    bool is_kept; /* the general has insight */
} dossier;

static void transfer(void *data, lam_archive *archive) {
    dossier *file = data;
    lam_archive_values(archive, lam_opponent_table(), &file->model, 1);
    file->is_kept = lam_archive_number(archive, file->is_kept) != 0;
}

static dossier *dossier_of(const staff *office) {
    return lam_resource_find(office->world, "rts", "dossier");
}

static const lam_opponent *model_of(const staff *office) {
    static const lam_opponent blank = {0};
    const dossier *file = dossier_of(office);
    return file->is_kept ? &file->model : &blank;
}

static float now_of(const staff *office) {
    return (float)lam_world_tick(office->world) / MODEL_TICK_RATE;
}

static const char *name_of(const model_rules *rules, uint32_t index) {
    return index < rules->kind_count ? rules->kinds[index].name
                                     : rules->techs[index - rules->kind_count].name;
}

/* Of several makers, none is sure to be there. */
static void write_needs(const model_rules *rules, const model_recipe *recipe, lam_writer *text) {
    const bool has_one_maker = (recipe->makers & (recipe->makers - 1)) == 0;
    const uint64_t needs = (uint64_t)recipe->techs << rules->kind_count | recipe->buildings |
                           (has_one_maker ? recipe->makers : 0);
    for (uint32_t i = 0; i < rules->kind_count + rules->tech_count; i++) {
        if (needs >> i & 1) {
            lam_write_text(text, "%s ", name_of(rules, i));
        }
    }
    lam_write_uint8(text, 0);
}

static lam_status define(dossier *file) {
    const model_rules *rules = &file->office->rules;
    const uint32_t count = rules->kind_count + rules->tech_count;
    lam_opponent_kind kinds[LAM_MAX_OPPONENT_KINDS];
    size_t starts[LAM_MAX_OPPONENT_KINDS];
    lam_writer needs = {0};
    for (uint32_t i = 0; i < count; i++) {
        const model_kind *kind = i < rules->kind_count ? &rules->kinds[i] : NULL;
        kinds[i] = (lam_opponent_kind){name_of(rules, i), NULL,
                                       kind && model_is_soldier(kind) ? model_price(kind) : 0};
        starts[i] = needs.size;
        write_needs(rules, kind ? &kind->recipe : &rules->techs[i - rules->kind_count].recipe,
                    &needs);
    }
    for (uint32_t i = 0; i < count && !needs.failed; i++) {
        kinds[i].needs = (const char *)needs.bytes + starts[i];
    }
    lam_error error;
    const lam_opponent_def def = {count > 0 ? kinds : NULL, count, .half_life = 90};
    const lam_status status = needs.failed ? lam_error_set(&error, LAM_NO_MEMORY, "out of memory")
                                           : lam_opponent_define(&file->model, &def, &error);
    lam_writer_release(&needs);
    if (status != LAM_OK) {
        lam_world_report(file->office->world, status, "in the dossier: %s", error.message);
    }
    return status;
}

/* ---- Feeding it ---- */

static void note(dossier *file, uint32_t index, float count, lam_cause cause) {
    const staff *office = file->office;
    const uint32_t kinds = office->rules.kind_count + office->rules.tech_count;
    const float now = now_of(office);
    uint64_t known = 0;
    const bool is_first = count > 0 && !lam_opponent_believe(&file->model, index, now).seen;
    for (uint32_t i = 0; is_first && i < kinds; i++) {
        known |= (uint64_t)lam_opponent_believe(&file->model, i, now).known << i;
    }
    lam_opponent_see(&file->model, index, count, now);
    for (uint32_t i = 0; is_first && i < kinds; i++) {
        if (!(known >> i & 1) && lam_opponent_believe(&file->model, i, now).known) {
            const lam_event news = {lam_name_of(name_of(&office->rules, i))};
            lam_bus_post(office->world, &(lam_post){file->inferred, lam_to_agent(office->general),
                                                    LAM_PAYLOAD(news), .cause = cause});
        }
    }
}

/* Notes the technology that raises this number of a kind, if only one does. */
static void suspect(dossier *file, uint32_t kind, size_t effect, lam_cause cause) {
    const model_rules *rules = &file->office->rules;
    uint32_t found = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < rules->tech_count; i++) {
        const float *raise = (const void *)((const char *)&rules->techs[i].effect + effect);
        if ((rules->techs[i].improves >> kind & 1) && *raise > 0) {
            found = i;
            count++;
        }
    }
    if (count == 1) {
        note(file, rules->kind_count + found, 1, cause);
    }
}

static void hear_event(void *user, lam_world *world, const lam_message *message) {
    dossier *file = user;
    const staff *office = file->office;
    const game_event *event = message->payload;
    const uint32_t side = game_side_of(event->thing.id);
    (void)world;
    if (!file->is_kept || side == GAME_WILD || event->thing.kind >= office->rules.kind_count) {
        return;
    }
    if (side != office->side && event->kind == GAME_EVENT_DIED) {
        note(file, event->thing.kind, 1, message->cause);
        lam_opponent_lose(&file->model, event->thing.kind, 1, now_of(office));
    } else if (side == office->side && event->kind == GAME_EVENT_HURT &&
               game_side_of(event->other) != side && event->detail < office->rules.kind_count) {
        /* Without our own armour, so that a blow struck before that was known betrays nothing. */
        const float plain =
            model_damage(&office->rules.kinds[event->detail],
                         &office->rules.kinds[event->thing.kind], event->thing.kind);
        if (event->amount > plain * tolerance) {
            suspect(file, event->detail, offsetof(model_effect, damage), message->cause);
        }
    }
}

static bool is_recent(const staff *office, const ledger_other *foe, float seconds) {
    return foe->in_sight ||
           (float)(lam_world_tick(office->world) - foe->seen) <= seconds * MODEL_TICK_RATE;
}

static void take_census(dossier *file) {
    const staff *office = file->office;
    float counts[MODEL_MAX_KINDS] = {0};
    lam_cause causes[MODEL_MAX_KINDS] = {{0}};
    float buildings = 1; /* one is allowed for, that has never been seen */
    float looked_at = 0;
    for (uint32_t slot = 0; slot < office->ledger->foe_count; slot++) {
        const ledger_other *foe = &office->ledger->foes[slot];
        const uint32_t index = foe->thing.kind;
        if (foe->thing.id == 0 || index >= office->rules.kind_count) {
            continue;
        }
        const model_kind *kind = &office->rules.kinds[index];
        if (kind->class_of == MODEL_BUILDING || is_recent(office, foe, together_seconds)) {
            counts[index]++;
            causes[index] = foe->cause;
        }
        if (kind->vital) {
            buildings++;
            looked_at += is_recent(office, foe, look_seconds) ? 1.0f : 0;
        }
        if (foe->in_sight && foe->thing.health > kind->health * tolerance) {
            suspect(file, index, offsetof(model_effect, health), foe->cause);
        }
        if (foe->in_sight && kind->load > 0 && foe->thing.amount > kind->load) {
            suspect(file, index, offsetof(model_effect, load), foe->cause);
        }
    }
    for (uint32_t i = 0; i < office->rules.kind_count; i++) {
        note(file, i, counts[i], causes[i]);
    }
    lam_opponent_survey(&file->model, looked_at / buildings, now_of(office));
}

static lam_vec2 home_of(const staff *office) {
    return office->map->sites[office->start].position;
}

/* Toward the other start. The model's directions count from this, so they carry between maps. */
static lam_vec2 axis_of(const staff *office) {
    return lam_vec2_normalize(
        lam_vec2_subtract(office->map->sites[1 - office->start].position, home_of(office)));
}

static bool is_in_town(const staff *office, lam_vec2 place) {
    for (uint32_t slot = 0; slot < office->ledger->own_count; slot++) {
        const game_thing *own = &office->ledger->own[slot].told.thing;
        if (own->id != 0 && office->rules.kinds[own->kind].vital &&
            lam_vec2_length(lam_vec2_subtract(own->position, place)) < town_reach) {
            return true;
        }
    }
    return false;
}

static void watch_town(dossier *file) {
    const staff *office = file->office;
    lam_vec2 sum = {0};
    float strength = 0;
    uint32_t heads = 0;
    for (uint32_t slot = 0; slot < office->ledger->foe_count; slot++) {
        const ledger_other *foe = &office->ledger->foes[slot];
        const model_kind *kind = &office->rules.kinds[foe->thing.kind];
        if (foe->in_sight && kind->class_of == MODEL_UNIT &&
            is_in_town(office, foe->thing.position)) {
            sum = lam_vec2_add(sum, lam_vec2_subtract(foe->thing.position, home_of(office)));
            strength += model_price(kind);
            heads += model_is_soldier(kind) ? WORKERS_OF_AN_ATTACK : 1;
        }
    }
    if (heads >= WORKERS_OF_AN_ATTACK) {
        const lam_vec2 axis = axis_of(office);
        lam_opponent_attack(&file->model, lam_vec2_rotate(sum, lam_vec2_make(axis.x, -axis.y)),
                            strength, now_of(office));
    }
}

/* As far out as the town reaches, or as there is open ground. */
static lam_vec2 approach_from(const staff *office, lam_vec2 direction) {
    lam_vec2 place = home_of(office);
    for (int32_t tiles = 1; tiles <= (int32_t)town_reach; tiles++) {
        const lam_vec2 next = lam_vec2_advance(home_of(office), direction, (float)tiles);
        const lam_cell cell = {(int32_t)floorf(next.x), (int32_t)floorf(next.y)};
        if (!model_ground_is_open(model_ground_at(office->map, cell))) {
            break;
        }
        place = next;
    }
    return place;
}

/* What it believes of the enemy's army rests most on the soldier that it saw last; or with none,
 * on its last look at anything of theirs. */
static void explain_army(const dossier *file, float worth) {
    const staff *office = file->office;
    const ledger_other *last = NULL;
    uint64_t most = 0;
    for (uint32_t slot = 0; slot < office->ledger->foe_count; slot++) {
        const ledger_other *foe = &office->ledger->foes[slot];
        const model_kind *kind = &office->rules.kinds[foe->thing.kind];
        const bool fights = kind->class_of == MODEL_UNIT && kind->load == 0;
        const uint64_t weight = (uint64_t)fights << 32 | foe->seen;
        if (foe->thing.id != 0 && weight >= most) {
            most = weight;
            last = foe;
        }
    }
    const lam_reason reason = {"put the worth of the enemy's army at {value}",
                               fact_names[0],
                               last ? last->cause : (lam_cause){0},
                               .measure = "worth",
                               .value = worth,
                               .kind = LAM_REASON_MEASURED};
    lam_fact_explain(office->world, office->general, file->facts[0],
                     lam_cause_record(office->world, office->general, &reason));
}

static void publish(const dossier *file) {
    const staff *office = file->office;
    const lam_opponent_outlook outlook = dossier_outlook(office);
    const float values[LAM_COUNT(fact_names)] = {
        outlook.worth,
        outlook.confidence,
        (float)outlook.attacks,
        outlook.expects ? lam_max(0, outlook.next_attack - now_of(office)) : no_telling,
        outlook.strength,
        outlook.steadiness,
        (float)outlook.matches};
    for (uint32_t i = 0; i < LAM_COUNT(values); i++) {
        lam_fact_set_float(office->world, office->general, file->facts[i], values[i]);
    }
    if (lam_world_is_tracing(office->world)) {
        explain_army(file, outlook.worth);
    }
    const lam_vec2 direction = outlook.steadiness > 0 ? outlook.direction : axis_of(office);
    lam_fact_set_vec2(office->world, office->general, file->approach,
                      approach_from(office, direction));
}

static void review(void *user, lam_world *world, const lam_message *message) {
    dossier *file = user;
    const lam_fact insight = lam_fact_find(world, "insight");
    const float *level =
        lam_fact_get(world, file->office->general, insight, lam_type_table(LAM_FLOAT));
    (void)message;
    file->is_kept = !level || *level > 0;
    if (file->is_kept) {
        take_census(file);
        watch_town(file);
    }
    publish(file);
}

static lam_status wire(staff *office) {
    lam_world *world = office->world;
    dossier *file = staff_keep(world, "dossier", sizeof *file, transfer);
    if (!file) {
        return LAM_NO_MEMORY;
    }
    file->office = office;
    file->review = lam_topic_declare(world, &(lam_topic_def){"dossier_review"});
    file->inferred = lam_topic_declare(
        world, &(lam_topic_def){"inferred", lam_topic_table(world, LAM_TOPIC_NOTICED)});
    lam_topic_mark_notice(world, file->inferred);
    file->approach = lam_fact_declare(world, "foe.approach", LAM_VEC2);
    bool wired = file->review.id != 0 && file->inferred.id != 0 && file->approach.id != 0;
    for (uint32_t i = 0; wired && i < LAM_COUNT(fact_names); i++) {
        file->facts[i] = lam_fact_declare(world, fact_names[i], LAM_FLOAT);
        wired = file->facts[i].id != 0;
    }
    wired =
        wired && lam_bus_listen(world, &(lam_listener_def){file->review, review, file}).id != 0 &&
        lam_bus_listen(world, &(lam_listener_def){office->topics.event, hear_event, file}).id != 0;
    return wired ? define(file) : lam_world_error(world)->status;
}

static lam_status appoint(staff *office) {
    const lam_post clock = {dossier_of(office)->review, lam_to_game(), .period = review_seconds};
    return lam_bus_post(office->world, &clock).id != 0 ? LAM_OK
                                                       : lam_world_error(office->world)->status;
}

static void draw(const staff *office, assembly_overlay overlay, const lam_draw *pen) {
    static const lam_color ink = {255, 150, 110, 255};
    const lam_opponent_outlook outlook = dossier_outlook(office);
    if (overlay == ASSEMBLY_PLANS && outlook.steadiness > 0) {
        const lam_vec2 place = approach_from(office, outlook.direction);
        lam_draw_line(pen, place, home_of(office), ink);
        lam_draw_text(pen, place, ink, "%.0f%% of attacks", (double)outlook.steadiness * 100);
    }
}

const staff_part dossier_part = {wire, .appoint = appoint, .draw = draw};

/* ---- Asking it ---- */

lam_opponent_belief dossier_kind(const staff *office, uint32_t kind) {
    return lam_opponent_believe(model_of(office), kind, now_of(office));
}

lam_opponent_belief dossier_tech(const staff *office, uint32_t tech) {
    return dossier_kind(office, office->rules.kind_count + tech);
}

lam_opponent_outlook dossier_outlook(const staff *office) {
    lam_opponent_outlook outlook = lam_opponent_expect(model_of(office), now_of(office));
    outlook.direction = lam_vec2_rotate(outlook.direction, axis_of(office));
    return outlook;
}

/* By Lanchester's square law: what an army of them is worth against that kind, for a given cost. */
static float merit(const model_kind *own, const model_kind *other, uint32_t other_kind) {
    const float rate = model_damage(own, other, other_kind) / lam_max(own->weapon.reload, 0.01f);
    return sqrtf(lam_max(rate * own->health, 1)) * (1 + worth_of_range * own->weapon.range) /
           lam_max(model_price(own), 1);
}

float dossier_advantage(const staff *office, uint32_t kind) {
    const model_rules *rules = &office->rules;
    if (kind >= rules->kind_count || rules->kinds[kind].weapon.damage <= 0) {
        return 0;
    }
    const model_kind own = model_improved(rules, kind, office->ledger->state.stock.techs);
    model_techs known = 0;
    for (uint32_t i = 0; i < rules->tech_count; i++) {
        known |= dossier_tech(office, i).known ? 1U << i : 0;
    }
    float logarithm = 0;
    for (uint32_t i = 0; i < rules->kind_count; i++) {
        const float share = model_is_soldier(&rules->kinds[i]) ? dossier_kind(office, i).share : 0;
        if (share > 0) {
            const model_kind other = model_improved(rules, i, known);
            logarithm += share * lam_log(merit(&own, &other, i) / merit(&other, &own, kind));
        }
    }
    return lam_exp(logarithm);
}

lam_status dossier_recall(staff *office, const void *bytes, size_t size, lam_error *error) {
    return lam_opponent_load(&dossier_of(office)->model, bytes, size,
                             lam_world_allocator(office->world), error);
}

lam_status dossier_record(const staff *office, lam_writer *writer, lam_error *error) {
    return lam_opponent_save(&dossier_of(office)->model, writer, error);
}

static const lam_archive_format copy_format = {"DOSS", 1, "dossier"};

void dossier_copy_out(const staff *office, lam_writer *bytes) {
    lam_archive archive;
    lam_archive_begin_save(&archive, &copy_format, bytes);
    lam_archive_values(&archive, lam_opponent_table(), &dossier_of(office)->model, 1);
    bytes->failed |= lam_archive_end(&archive) != LAM_OK;
}

bool dossier_copy_in(staff *office, const void *bytes, size_t size) {
    dossier *file = dossier_of(office);
    lam_opponent model = {0};
    lam_archive archive;
    lam_archive_begin_load(&archive, &copy_format, bytes, size, lam_world_allocator(office->world));
    lam_archive_values(&archive, lam_opponent_table(), &model, 1);
    if (lam_archive_end(&archive) != LAM_OK || model.kind_count != file->model.kind_count ||
        lam_table_find_non_finite(lam_opponent_table(), &model)) {
        return false;
    }
    file->model = model;
    publish(file);
    return true;
}
