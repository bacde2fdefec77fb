#include "stage.h"

#include <lamina/base/number.h>

#include <string.h>

const char hostile_name[] = "a\"b\\c\n\x1b[31m\xff\xc3(\xe2\x80\xa8%s\xc3\xa9";

static const lam_field shout_fields[] = {
    LAM_FIELD(shout, word, LAM_NAME),     LAM_FIELD(shout, loudness, LAM_FLOAT),
    LAM_FIELD(shout, serial, LAM_UINT64), LAM_FIELD(shout, about, LAM_HANDLE),
    LAM_FIELD(shout, places, LAM_VEC2),
};
static const lam_table shout_table = LAM_TABLE(shout, shout_fields);

typedef struct puppet_plan {
    lam_slot wish;
    lam_own_slot doing;
    lam_topic shout;
} puppet_plan;

static void declare(lam_builder *builder, const void *def) {
    (void)def;
    puppet_plan *plan = lam_builder_plan(builder);
    plan->doing = lam_builder_fact(builder, "doing", lam_type_table(LAM_INT), 1);
    plan->shout = lam_builder_topic(builder, "shout");
    lam_builder_subscribe(builder, plan->shout);
}

static void bind(lam_builder *builder, const void *def) {
    (void)def;
    puppet_plan *plan = lam_builder_plan(builder);
    plan->wish = lam_builder_bind(builder, "wish", lam_type_table(LAM_INT));
}

static void update(lam_self *self) {
    static const char *const names[] = {"idle", "fight", "flee", hostile_name};
    const puppet_plan *plan = self->plan;
    while (lam_self_next(self)) {
        const int32_t wish = *(const int32_t *)lam_self_fact(self, plan->wish);
        int32_t *doing = lam_self_edit(self, plan->doing);
        if (wish == GIVE_UP) {
            lam_self_fail(self, "its strings are cut");
        } else if (wish != *doing) {
            const lam_cause left = lam_self_because(
                self, &(lam_reason){"left", names[*doing], .kind = LAM_REASON_ENDED});
            lam_self_because(self, &(lam_reason){"began", names[wish], left, .measure = "score",
                                                 .value = wish == HOSTILE ? NAN : 0.5f,
                                                 .kind = LAM_REASON_BEGAN});
            *doing = wish;
            const shout cry = {lam_name_of("charge"), 1, 0, self->agent};
            if (wish == FIGHT) {
                lam_self_post(self, &(lam_post){plan->shout, lam_to_area(self->body->position, 3),
                                                LAM_PAYLOAD(cry)});
            }
        }
    }
}

static const lam_layer_def puppet = {"puppet", sizeof(puppet_plan), declare, bind, update};

static lam_archetype_def guard_def(bool edited) {
    static const lam_trait traits[] = {{"bravery", 7}, {"health", 1}};
    return (lam_archetype_def){"guard", .traits = traits + !edited, .trait_count = 1U + edited,
                               .layers = {{"puppet"}}};
}

stage stage_make(uint32_t threads, const lam_allocator *allocator) {
    const lam_world_def def = {.layers = {{&puppet}},
                               .threads = threads,
                               .allocator = allocator ? *allocator : (lam_allocator){0}};
    stage scene = {lam_world_create(&def, NULL)};
    REQUIRE(scene.world);
    scene.inspected.world = scene.world;
    scene.wish = lam_fact_declare(scene.world, "wish", LAM_INT);
    lam_fact_declare(scene.world, "stuck", LAM_BOOL);
    scene.shout = lam_topic_declare(scene.world, &(lam_topic_def){"shout", &shout_table});
    scene.whisper = lam_topic_declare(scene.world, &(lam_topic_def){"whisper", &shout_table});
    lam_world_name(scene.world, "charge");
    lam_world_name(scene.world, "fight");
    lam_world_name(scene.world, "flee");
    const lam_archetype_def guard = guard_def(false);
    scene.guard = lam_archetype_create(scene.world, &guard);
    scene.statue = lam_archetype_create(scene.world, &(lam_archetype_def){"statue"});
    scene.health = lam_fact_find(scene.world, "health");
    REQUIRE(scene.guard.id != 0 && scene.statue.id != 0);
    return scene;
}

void stage_watch(stage *scene, size_t memory) {
    scene->monitor = lam_monitor_create(&(lam_monitor_def){memory ? memory : 1 << 18}, NULL);
    REQUIRE(scene->monitor &&
            lam_monitor_attach(scene->monitor, &scene->inspected, NULL) == LAM_OK);
}

void stage_release(stage *scene) {
    lam_monitor_destroy(scene->monitor);
    lam_world_destroy(scene->world);
}

lam_agent stage_spawn(const stage *scene, lam_archetype archetype, float x) {
    const lam_agent agent =
        lam_agent_spawn(scene->world, archetype, &(lam_body){{x, 0}, .radius = 0.25f});
    lam_agent_set_id(scene->world, agent, agent.index + 1);
    return agent;
}

void stage_wish(const stage *scene, lam_agent agent, int32_t wish) {
    lam_fact_set_int(scene->world, agent, scene->wish, wish);
}

void stage_post(const stage *scene, lam_topic topic, lam_agent sender, lam_address to,
                float loudness) {
    const shout cry = {.loudness = loudness, .serial = UINT64_MAX, .places = {{0.1f, -2}}};
    lam_bus_post(scene->world, &(lam_post){topic, to, LAM_PAYLOAD(cry), .sender = sender});
}

void stage_reload(const stage *scene) {
    const lam_archetype_def guard = guard_def(true);
    REQUIRE(lam_archetype_reload(scene->world, &guard, 1) == LAM_OK);
}

const char *stage_run(const stage *scene, uint32_t ticks) {
    const char *found = NULL;
    for (uint32_t i = 0; i < ticks; i++) {
        lam_world_step(scene->world);
        found = lam_monitor_update(scene->monitor, NULL);
    }
    return found ? found : "";
}

static void add_row(void *user, const lam_outline_row *row) {
    page *rows = user;
    const size_t used = strlen(rows->text);
    lam_format(rows->text + used, sizeof rows->text - used, "%*s%s|%s\n", (int)row->depth, "",
               row->label, row->text);
    rows->subject = used == 0 ? row->subject : rows->subject;
    rows->headings += row->depth == 0;
}

lam_outline page_outline(page *rows) {
    *rows = (page){.headings = 0};
    return (lam_outline){add_row, rows};
}
