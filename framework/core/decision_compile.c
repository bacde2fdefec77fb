/* Compiling a decider over an archetype's facts. Other layers can bind only what `declare` made,
 * and expressions can be compiled only in `bind`, so it is compiled twice: first as a rehearsal,
 * which only declares the facts that its techniques publish.
 */
#include "decision.h"

#include <lamina/base/number.h>
#include <lamina/core/archetype_read.h>
#include <lamina/core/news.h>
#include <lamina/core/orders.h>
#include <lamina/core/resource.h>
#include <lamina/core/standard.h>

#include <string.h>

typedef struct hosting {
    lam_builder *builder;
    const lam_decision_def *def;
    bool rehearsing;
} hosting;

static const lam_expression *host_expression(lam_compiler *compiler, const char *text);

static const hosting *hosting_of(const lam_compiler *compiler) {
    const lam_decider_host *host = lam_compiler_host(compiler);
    return host && host->expression == host_expression ? host->user : NULL;
}

lam_builder *lam_compiler_builder(lam_compiler *compiler) {
    const hosting *host = hosting_of(compiler);
    if (!host) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID, "this task works only within a layer");
        return NULL;
    }
    if (host->rehearsing) {
        return NULL;
    }
    lam_builder_place(host->builder, lam_compiler_where(compiler), NULL);
    return host->builder;
}

const char *lam_compiler_layer(const lam_compiler *compiler) {
    const hosting *host = hosting_of(compiler);
    return host && host->def->layer ? host->def->layer : "";
}

void *lam_compiler_context(const lam_compiler *compiler) {
    const hosting *host = hosting_of(compiler);
    return host ? host->def->context : NULL;
}

static const lam_expression *host_expression(lam_compiler *compiler, const char *text) {
    lam_builder *builder = lam_compiler_builder(compiler);
    return builder ? lam_builder_expression(builder, text) : NULL;
}

static lam_variable host_variable(lam_compiler *compiler, const char *name,
                                  const lam_type *declared) {
    const hosting *host = hosting_of(compiler);
    lam_field field = {0};
    bool own = false;
    lam_error error;
    if (host->rehearsing) {
        if (declared && !lam_builder_fact_table(host->builder, name)) {
            lam_builder_fact(host->builder, name, lam_type_table(*declared), 1);
        }
        return (lam_variable){declared ? *declared : LAM_FLOAT};
    }
    if (lam_builder_find_path(host->builder, name, &field, &own, &error) != LAM_OK) {
        const char *hint = strstr(error.message, "; did you mean");
        lam_compiler_fault(compiler, name, error.status, "there is no variable '%s'%s", name,
                           hint ? hint : "; list it under this layer's 'facts'");
    } else if (!own) {
        lam_compiler_fault(compiler, name, LAM_INVALID,
                           "'%s' is not this layer's to write, as a fact has one writer; choose "
                           "another name%s",
                           name, declared ? "" : ", and list it under this layer's 'facts'");
    } else {
        lam_compiler_fits(compiler, name, field.type, declared);
    }
    return (lam_variable){field.type, field.offset};
}

static lam_trait_pair host_trait(lam_compiler *compiler, const char *name) {
    const hosting *host = hosting_of(compiler);
    /* A trait that a layer merely assumes does not exist until that layer binds. */
    if (host->rehearsing && !lam_builder_fact_table(host->builder, name)) {
        return (lam_trait_pair){0};
    }
    lam_builder *builder = host->rehearsing ? host->builder : lam_compiler_builder(compiler);
    const lam_shifted_trait trait = lam_builder_shift(builder, name);
    return (lam_trait_pair){{LAM_FLOAT, trait.base.offset}, {LAM_FLOAT, trait.shifted.slot.offset}};
}

static lam_name host_name(lam_compiler *compiler, const char *text) {
    const hosting *host = hosting_of(compiler);
    return host->rehearsing ? lam_name_of(text) : lam_builder_name(host->builder, text);
}

static void host_term(lam_compiler *compiler, const char *set, const char *name, bool defines) {
    lam_builder *builder = lam_compiler_builder(compiler);
    if (builder && defines) {
        lam_builder_define(builder, set, name);
    } else if (builder) {
        lam_builder_mention(builder, set, name, name);
    }
}

static lam_news host_news(lam_compiler *compiler, const char *text) {
    lam_builder *builder = lam_compiler_builder(compiler);
    lam_topic topic = {0};
    const lam_news news =
        builder ? lam_builder_news(builder, text, &topic) : (lam_news){lam_name_of(text)};
    if (topic.id != 0) {
        lam_builder_subscribe(builder, topic);
    }
    if (topic.id == LAM_TOPIC_ORDER.id) {
        lam_follower_heed(builder);
    }
    return news;
}

static bool needs_settings(const lam_task_kind *kind) {
    for (uint32_t i = 0; kind->form && i < kind->form->setting_count; i++) {
        if (kind->form->settings[i].required) {
            return true;
        }
    }
    return false;
}

/* With a fallback, a name alone is never taken for a technique's, so a behavior may be `wait`. */
static bool host_task(lam_compiler *compiler, lam_task_def *def, lam_hint *hint) {
    const hosting *host = hosting_of(compiler);
    const lam_registry registry = lam_world_registry(lam_builder_world(host->builder));
    const lam_task_kind *kind = registry.find(registry.user, LAM_TASK_CODE, def->name, hint);
    const lam_task_kind *fallback = def->settings ? NULL : host->def->fallback;
    if (!fallback || (kind && !needs_settings(kind))) {
        def->kind = kind;
        return kind != NULL;
    }
    const lam_form *form = fallback->form;
    const lam_setting *main = form && form->main ? lam_form_find(form, form->main, NULL) : NULL;
    lam_draft *draft = lam_compiler_draft(compiler);
    uint8_t *settings = main ? lam_draft_allocate(draft, 1, form->size) : NULL;
    if (settings) {
        memcpy(settings + main->offset, &def->name, sizeof def->name);
        *def = (lam_task_def){fallback, settings};
    }
    return settings != NULL;
}

static lam_decider *compile(hosting *host, lam_draft *draft) {
    const lam_decider_host callbacks = {host_expression, host_variable, host_trait, host_news,
                                        host_name,       host_task,     host,       host_term};
    const lam_world *world = lam_builder_world(host->builder);
    const lam_decider_def def = {host->def->task, .tick_rate = 1 / lam_world_tick_seconds(world),
                                 .allocator = *lam_world_allocator(world), .draft = draft,
                                 .host = &callbacks};
    return lam_decider_create(&def, NULL);
}

lam_decision *lam_decision_declare(lam_builder *builder, const lam_decision_def *def) {
    lam_decision *decision = lam_builder_allocate(builder, 1, sizeof *decision);
    if (!decision) {
        return NULL;
    }
    decision->variables = lam_variables_declare(builder, def->variables, def->variable_count);
    lam_draft unheeded = {{*lam_world_allocator(lam_builder_world(builder))}};
    lam_decider_destroy(compile(&(hosting){builder, def, true}, &unheeded));
    if (unheeded.out_of_memory) {
        lam_builder_fail(builder, LAM_NO_MEMORY, "out of memory");
    }
    lam_draft_release(&unheeded);
    return decision;
}

static void release_decider(void *decider) {
    lam_decider_destroy(decider);
}

void lam_decision_bind(lam_builder *builder, lam_decision *decision, const lam_decision_def *def) {
    if (!decision || !lam_builder_is_ok(builder)) {
        return;
    }
    lam_decider *decider = compile(&(hosting){builder, def, false}, lam_builder_draft(builder));
    lam_builder_place(builder, NULL, NULL);
    if (!decider || !lam_builder_cleanup(builder, release_decider, decider)) {
        return;
    }
    const char *name = def->name ? def->name : "decision";
    char cause[LAM_NAME_LENGTH + 1];
    lam_format(cause, sizeof cause, "%s.cause", name);
    decision->decider = decider;
    decision->state = lam_builder_state(builder, name, lam_decider_state(decider), 1);
    decision->cause = lam_builder_state(builder, cause, lam_type_table(LAM_CAUSE), 1);
    lami_decision_list(builder, decision);
    if (lam_decider_is_serial(decider)) {
        lam_builder_serial(builder);
    }
}

lam_status lam_task_register(lam_world *world, const lam_task_kind *kind) {
    if (!world) {
        return LAM_INVALID;
    }
    if (!kind || !kind->name || !*kind->name || !kind->update) {
        return lam_world_report(world, LAM_INVALID, "a kind of task needs a name and an `update`");
    }
    const lam_name name = lam_world_name(world, kind->name);
    if (name.id == 0) {
        return lam_world_error(world)->status;
    }
    lam_task_kind kept = *kind;
    kept.name = lam_world_name_text(world, name);
    return lam_code_register(world, LAM_TASK_CODE, kept.name, &kept, sizeof kept);
}
