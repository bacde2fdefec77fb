/* The kind of task "lua", which may run other tasks. */
#include "host.h"

#include <lamina/base/number.h>
#include <lamina/techniques/decide/machine.h>
#include <lamina/techniques/decide/parts.h>

#include <string.h>

typedef struct task_plan {
    lami_script *script;
    uint32_t standing;
} task_plan;

/* ---- Compiling ---- */

typedef struct source_terms {
    const char *name;
    int32_t priority;
} source_terms;

static lam_source make_source(lam_builder *builder, const void *user, lam_signal signal) {
    const source_terms *terms = user;
    return lam_builder_source(builder, signal, terms->name, terms->priority);
}

static void add_child(lam_compiler *compiler, lami_script *script, const char *name,
                      const lam_task_def *def, bool is_change) {
    for (uint32_t i = 0; script && i < script->child_count; i++) {
        const lami_child *known = &script->children[i];
        if (known->is_change == is_change && strcmp(known->name, name) == 0) {
            return;
        }
    }
    if (script && script->child_count == LAM_LUA_MAX_TASKS) {
        lam_compiler_fault(compiler, name, LAM_LIMIT, "a script may have %d tasks and states",
                           LAM_LUA_MAX_TASKS);
        return;
    }
    const lam_task *task = lam_compiler_enter(compiler, is_change ? "go_to" : "run", name, name)
                               ? lam_compiler_task(compiler, def)
                               : NULL;
    lam_compiler_leave(compiler);
    if (script) {
        script->children[script->child_count++] =
            (lami_child){lam_compiler_text(compiler, name), task, is_change};
    }
}

/* With no script, they are compiled only for their facts and faults. */
static void add_children(lam_compiler *compiler, lami_script *script,
                         const lam_lua_script_def *def) {
    for (uint32_t i = 0; i < def->task_count; i++) {
        const lam_lua_task *given = &def->tasks[i];
        if (!lam_task_is_given(&given->task)) {
            lam_compiler_fault(compiler, given->name, LAM_INVALID, "'%s' has no task", given->name);
        }
        add_child(compiler, script, given->name, &given->task, false);
    }
    const lami_mention *mention = script ? script->survey.mentions : NULL;
    for (; mention; mention = mention->next) {
        const char *name = mention->name;
        if (name && *name && strcmp(mention->word, "go_to") == 0) {
            const lam_goto_def change = {name};
            const lam_task_def task = lam_goto_use(&change);
            add_child(compiler, script, name, &task, true);
        } else if (name && *name && lami_is_among(mention->word, LAMI_WORDS_OF_TASKS)) {
            add_child(compiler, script, name, &(lam_task_def){.name = name}, false);
        }
    }
}

static lami_script *load(lam_compiler *compiler, lam_builder *builder,
                         const lam_lua_script_def *def) {
    lam_word label;
    lam_format(label.text, sizeof label.text, "%.100s.lua.%08lx", lam_compiler_layer(compiler),
               (unsigned long)lam_compiler_identity(compiler));
    lami_script *script = lami_script_load(lam_compiler_kind(compiler)->user, builder, LAMI_TASK,
                                           def, label.text, "the task");
    lami_child *children =
        script ? lam_compiler_allocate(compiler, LAM_LUA_MAX_TASKS, sizeof *children) : NULL;
    if (!children) {
        return NULL;
    }
    script->children = children;
    const source_terms terms = {label.text, def->priority};
    if (lami_bind_signals(script, builder, make_source, &terms) & LAM_CHANNEL_ACT) {
        lam_builder_posts(builder, LAM_TOPIC_ACT);
    }
    lami_bind_facts(script, builder);
    lami_bind_topics(script, builder);
    for (const lami_port *port = script->hearing; port; port = port->next) {
        lam_compiler_news(compiler, port->name);
    }
    for (uint32_t i = 0; i < def->task_count; i++) {
        lami_script_mix(script, def->tasks[i].name);
    }
    /* So an edit halts the old version in good order. */
    lam_format(label.text, sizeof label.text, "%08lx", (unsigned long)script->fingerprint);
    lam_compiler_shape(compiler, label.text);
    const char *folder_end = strrchr(script->origin.file, '/');
    lam_compiler_caption(compiler, "%s%s%s",
                         def->code    ? "code"
                         : folder_end ? folder_end + 1
                                      : script->origin.file,
                         def->call ? ": " : "", def->call ? def->call : "");
    return script;
}

static void probe(lam_turn *turn, const void *memory, const void *item, lam_part_info *info) {
    (void)item;
    const task_plan *plan = memory;
    const lami_standing *standing = lam_turn_state(turn, plan->standing);
    const lam_agent agent = {(uint32_t)turn->holder, (uint32_t)(turn->holder >> 32)};
    if (plan->script) {
        lami_script_whereabouts(plan->script, standing, agent, info->note, sizeof info->note);
        info->status =
            standing->broken == plan->script->fingerprint ? LAM_PART_BARRED : info->status;
    }
}

static void compile(lam_compiler *compiler, const void *settings, void *memory) {
    const lam_lua_script_def *def = settings;
    task_plan *plan = memory;
    if (!lam_compiler_list(compiler, "tasks", def->tasks, def->task_count, LAM_LUA_MAX_TASKS) ||
        !lam_compiler_unique(compiler, "task", def->tasks, def->task_count, sizeof *def->tasks)) {
        return;
    }
    lam_builder *builder = lam_compiler_builder(compiler);
    plan->script = builder ? load(compiler, builder, def) : NULL;
    plan->standing = lam_compiler_state(compiler, "standing", lami_standing_table(), 1);
    lam_compiler_probe(compiler, probe, NULL);
    add_children(compiler, plan->script, def);
}

/* ---- Running ---- */

static lami_call call_of(lam_turn *turn, const task_plan *plan) {
    return (lami_call){plan->script, lam_turn_self(turn), lam_turn_state(turn, plan->standing),
                       .turn = turn};
}

static void halt_children(const lami_script *script, lam_turn *turn, uint64_t which) {
    for (uint32_t i = script->child_count; i-- > 0;) {
        if (which >> i & 1) {
            lam_task_halt(script->children[i].task, turn, LAM_RESULT_ABANDONED);
        }
    }
}

/* Each gets one update in a turn, so a loop around a task that ends at once still takes time.
 * Returns whether the one that the script awaits has ended. */
static bool run_children(const lami_call *call, uint64_t *updated) {
    lami_run *run = call->run;
    const uint64_t awaited = run->awaited & run->wanted;
    halt_children(call->script, call->turn, run->to_halt);
    run->to_halt = 0;
    for (uint32_t i = 0; i < call->script->child_count && !call->turn->failed; i++) {
        const uint64_t child = (uint64_t)1 << i;
        if (!(run->wanted & ~*updated & child)) {
            continue;
        }
        *updated |= child;
        const lam_result result = lam_task_run(call->script->children[i].task, call->turn);
        if (result != LAM_RESULT_RUNNING) {
            run->wanted &= ~child;
            run->succeeded =
                (run->succeeded & ~child) | (result == LAM_RESULT_SUCCEEDED ? child : 0);
        }
    }
    return (awaited & ~run->wanted) != 0 && !call->turn->failed;
}

/* Each task that the script starts is a choice, put down to what it looked at last. */
static lam_result resume(lami_call *call) {
    const uint64_t before = call->run->wanted;
    const lam_result result = lami_call_resume(call);
    const uint64_t started = result == LAM_RESULT_RUNNING ? call->run->wanted & ~before : 0;
    for (uint32_t i = 0; started != 0 && call->turn->on_choice && i < call->script->child_count;
         i++) {
        const lami_child *child = &call->script->children[i];
        if (started >> i & 1) {
            call->self->cause = call->prompt.id != 0 ? call->prompt : call->self->cause;
            if (!child->is_change) {
                lam_turn_choose(call->turn, &(lam_choice){"started", child->name});
            }
        }
    }
    return result;
}

static void start(lam_turn *turn, const void *plan) {
    call_of(turn, plan).standing->under_way = false;
}

static lam_result update(lam_turn *turn, const void *plan) {
    lami_call call = call_of(turn, plan);
    if (!lami_call_begin(&call)) {
        return LAM_RESULT_FAILED;
    }
    for (uint32_t i = 0; i < turn->news_count; i++) {
        if (turn->news[i].source) {
            lami_call_hear(&call, turn->news[i].source);
            call.prompt = ((const lam_message *)turn->news[i].source)->cause;
        }
    }
    uint64_t updated = 0;
    lam_result result = resume(&call);
    while (result == LAM_RESULT_RUNNING && run_children(&call, &updated)) {
        result = resume(&call);
    }
    lami_call_publish(&call);
    return result;
}

static void stop(lam_turn *turn, const void *plan, lam_result result) {
    lami_call call = call_of(turn, plan);
    halt_children(call.script, turn, UINT64_MAX);
    lami_call_end(&call, result);
}

lam_task_def lam_lua_use(const lam_lua_script_def *def) {
    static const lam_lua_script_def none = {0};
    return (lam_task_def){.settings = def ? def : &none, .name = "lua"};
}

lam_status lami_register_task(lami_host *host) {
    const lam_task_kind kind = {"lua",
                                lami_role_form(LAMI_TASK),
                                sizeof(task_plan),
                                compile,
                                start,
                                update,
                                stop,
                                .serial = true,
                                .user = host};
    return lam_task_register(host->world, &kind);
}
