/* Writing a kind of task. The built-in techniques use only this interface, as a game's own do.
 *
 *     typedef struct yawn_plan { uint32_t began, ticks; } yawn_plan;
 *
 *     static void compile(lam_compiler *compiler, const void *settings, void *plan) {
 *         yawn_plan *yawn = plan;
 *         yawn->began = lam_compiler_state(compiler, "began", lam_type_table(LAM_UINT32), 1);
 *         yawn->ticks = lam_compiler_ticks(compiler, "seconds", settings);
 *     }
 *
 *     static void start(lam_turn *turn, const void *plan) {
 *         *(uint32_t *)lam_turn_state(turn, ((const yawn_plan *)plan)->began) = turn->tick;
 *     }
 *
 * Compiling carries on after a fault, to find the others, and its result is then thrown away. So a
 * call that fails gives NULL or zero, and a kind need check only the pointers that it uses while
 * compiling. A layer compiles twice, first only to learn the variables: `compile` must have no
 * effect beyond the compiler.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_COMPILER_H
#define LAMINA_TECHNIQUES_DECIDE_COMPILER_H

#include <lamina/techniques/decide/task.h>

enum {
    LAM_TASK_DEPTH = 64,             /* parts within each other, at most */
    LAM_MAX_DECIDER_PARTS = 1 << 14, /* in a decider */
    LAM_MAX_DECIDER_BYTES = 1 << 19, /* of an agent's state */
};

/* The kind of registered code that kinds of task are, in a world or a draft's registry. */
#define LAM_TASK_CODE "task"

typedef struct lam_compiler lam_compiler;

/* Every function but `update` is optional. A kind with neither `start` nor `stop` costs no state,
 * and is never halted. */
struct lam_task_kind {
    const char *name;     /* its key in files */
    const lam_form *form; /* of its settings; none */
    size_t plan_size;

    /* Fills in the zeroed plan, which all agents share. `settings` is not kept. If none were given
     * it points to zeros of the form's size, or is NULL where there is no form. */
    void (*compile)(lam_compiler *compiler, const void *settings, void *plan);

    /* Each `start` is followed at once by an `update`, and in the end by exactly one `stop`, which
     * must halt the tasks within it. State is not zeroed between runs. */
    void (*start)(lam_turn *turn, const void *plan);
    lam_result (*update)(lam_turn *turn, const void *plan);
    void (*stop)(lam_turn *turn, const void *plan, lam_result result);

    /* Appends a few words on where it stands, such as "chase for 1.5 s", with no line break. */
    void (*describe)(const lam_turn *turn, const void *plan, lam_writer *text);

    bool serial; /* its functions are not safe on several threads */
    void *user;  /* see lam_compiler_kind() */

    /* The running task is about to carry on under `next`, an edited plan, and the tasks within it
     * that the edit removes have been halted. For a kind that must not count on those any more. */
    void (*retire)(lam_turn *turn, const void *plan, const void *next);
};

/* A compiled task. */
typedef struct lam_task {
    lam_task_call *update;
    const void *plan;
    const lam_task_kind *kind; /* NULL if it has neither `start` nor `stop` */
    uint32_t running;          /* with a kind: where its flag lies in the state */
} lam_task;

/* A number among the facts, which tasks may write. */
typedef struct lam_variable {
    lam_type type;
    uint32_t offset;
} lam_variable;

/* ---- Compiling: parts ---- */

/* Compiles a task within the current part. NULL if none is given, which is no fault. */
LAM_API const lam_task *lam_compiler_task(lam_compiler *compiler, const lam_task_def *def);

/* The same for one that lam_task_run_once() will run. Within it lam_compiler_is_once() holds, so
 * that a task which does nothing in a single turn can say so. */
LAM_API const lam_task *lam_compiler_task_once(lam_compiler *compiler, const lam_task_def *def);
LAM_API bool lam_compiler_is_once(const lam_compiler *compiler);

/* Begins a part of the definition, such as ("state", "chase"), within the current one, and returns
 * its number in the chart. A part names the state declared in it, and the place of faults. Each
 * task is a part already. `name` may be NULL; `about` is the part's definition.
 *
 * Returns 0 past a limit, as when a definition contains itself: then go no deeper. Call
 * lam_compiler_leave() either way. */
LAM_API uint32_t lam_compiler_enter(lam_compiler *compiler, const char *kind, const char *name,
                                    const void *about);
LAM_API void lam_compiler_leave(lam_compiler *compiler);

/* For the chart: words on the current part, after any earlier ones; whether it encloses its
 * children, and a link. */
LAM_API void lam_compiler_caption(lam_compiler *compiler, const char *format, ...) LAM_PRINTF(2, 3);
LAM_API void lam_compiler_enclose(lam_compiler *compiler);
LAM_API void lam_compiler_link(lam_compiler *compiler, uint32_t from, uint32_t to,
                               const char *format, ...) LAM_PRINTF(4, 5);

/* The kind being compiled, and the plan of the nearest task of a kind around it, or NULL. */
LAM_API const lam_task_kind *lam_compiler_kind(const lam_compiler *compiler);
LAM_API void *lam_compiler_outer(const lam_compiler *compiler, const lam_task_kind *kind);

/* ---- State ---- */

/* State for each agent, zero at first; returns its offset. It holds no pointers. The name must be
 * unique within the part.
 *
 * When a definition is edited, state carries over wherever the parts around it keep their kinds,
 * names and shapes. So keep a lam_name rather than an index, or make the list a part of the shape.
 * Keep the tick at which a timer began rather than its end, so that a new length takes effect. And
 * check any value before indexing with it, as a save may hold anything. */
LAM_API uint32_t lam_compiler_state(lam_compiler *compiler, const char *name,
                                    const lam_table *table, uint32_t count);

/* Makes a text part of the current part's identity, for the state and parts that follow, and for
 * whether the task itself counts as still running. If it changes, all those start afresh. */
LAM_API void lam_compiler_shape(lam_compiler *compiler, const char *text);

/* A hash of the current part's identity so far, which an edit keeps if it keeps the part's state.
 */
LAM_API uint32_t lam_compiler_identity(const lam_compiler *compiler);

/* ---- Memory that lives as long as the decider ---- */

LAM_API void *lam_compiler_allocate(lam_compiler *compiler, size_t count, size_t size);
LAM_API const char *lam_compiler_text(lam_compiler *compiler, const char *text); /* never NULL */
LAM_API lam_arena *lam_compiler_arena(const lam_compiler *compiler);

/* ---- Faults ---- */

/* `about` is the text, struct or member at fault, or NULL for the current part. LAM_SUSPECT only
 * warns. */
LAM_API void lam_compiler_fault(lam_compiler *compiler, const void *about, lam_status status,
                                const char *format, ...) LAM_PRINTF(4, 5);
LAM_API bool lam_compiler_is_ok(const lam_compiler *compiler);

/* Never NULL. Its memory serves as scratch while compiling. */
LAM_API lam_draft *lam_compiler_draft(const lam_compiler *compiler);

/* Each checks a setting, given by its address. A number must be from `least` to `most`, or else
 * gives `least`. Seconds give the nearest ticks, but at least 1 if above zero. */
LAM_API float lam_compiler_number(lam_compiler *compiler, const char *setting, const float *value,
                                  float least, float most);
LAM_API uint32_t lam_compiler_ticks(lam_compiler *compiler, const char *setting,
                                    const float *seconds);
LAM_API float lam_compiler_tick_seconds(const lam_compiler *compiler);

/* Whether a list passes lam_list_check(). */
LAM_API bool lam_compiler_list(lam_compiler *compiler, const char *setting, const void *items,
                               uint32_t count, uint32_t most);

/* Whether each of `count` structs of `size` bytes, whose first member is a `const char *` name,
 * has a name that no other has. `noun` is what they are: "state". */
LAM_API bool lam_compiler_unique(lam_compiler *compiler, const char *noun, const void *items,
                                 uint32_t count, size_t size);

/* The index of the one with that name, or else `count` and a fault that offers the nearest. */
LAM_API uint32_t lam_compiler_index(lam_compiler *compiler, const char *noun, const char *name,
                                    const void *items, uint32_t count, size_t size);

/* ---- Names. Each of these takes parameters into account ---- */

/* Over the turn's facts. NULL for a NULL text. */
LAM_API const lam_expression *lam_compiler_expression(lam_compiler *compiler, const char *text);

/* The same, and a fault if it is a constant outside the range. */
LAM_API const lam_expression *lam_compiler_bounded(lam_compiler *compiler, const char *setting,
                                                   const char *text, float least, float most);

/* A number that tasks may write: alone, any in the facts' table; in a layer, one of its own. */
LAM_API lam_variable lam_compiler_variable(lam_compiler *compiler, const char *name);

/* The same for a value that this technique publishes, as a LAM_FLOAT, LAM_BOOL or LAM_NAME; or as a
 * LAM_HANDLE, which is written at its offset rather than by lam_turn_set(). A layer gains it as a
 * fact, unless it has it already. Alone, the facts' table must have it. */
LAM_API lam_variable lam_compiler_declare(lam_compiler *compiler, const char *name, lam_type type);

/* A trait to shift: read `base`, and write `shifted`, which is what everything else reads. Alone,
 * they are the floats `base.NAME` and `NAME` of the facts' table. */
typedef struct lam_trait_pair {
    lam_variable base;
    lam_variable shifted;
} lam_trait_pair;

LAM_API lam_trait_pair lam_compiler_trait(lam_compiler *compiler, const char *name);

/* A pattern for lam_news_matches(), from "alarm" or "noticed.intruder". A layer subscribes to it.
 */
LAM_API lam_news lam_compiler_news(lam_compiler *compiler, const char *text);

/* A name's number. A world learns its text, so that tools can print it. */
LAM_API lam_name lam_compiler_name(lam_compiler *compiler, const char *text);

/* As lam_builder_define() and lam_builder_mention(), so that a layer can warn of a misspelt name.
 * A set is a published name's fact, or the tokens that groups list. Alone they do nothing. */
#define LAM_TERMS_TOKENS "tokens listed"
LAM_API void lam_compiler_define(lam_compiler *compiler, const char *set, const char *name);
LAM_API void lam_compiler_mention(lam_compiler *compiler, const char *set, const char *name);

/* Until the current part is left, the word `name` stands for `argument`, which is a name, a path or
 * an expression in the terms of the parts around this one. */
LAM_API void lam_compiler_parameter(lam_compiler *compiler, const char *name, const char *argument);

/* The text with its parameters replaced, in the draft's memory or as it was. NULL gives NULL. */
LAM_API const char *lam_compiler_resolve(lam_compiler *compiler, const char *text);

/* ---- Running ---- */

/* As lam_compiler_ticks(), for a length that is known only now. 0 unless it is above zero. */
LAM_API uint32_t lam_ticks_in(float seconds, float tick_seconds);

static inline void *lam_turn_state(const lam_turn *turn, uint32_t offset) {
    return (uint8_t *)turn->state + offset;
}

LAM_API lam_result lam_task_run_stateful(const lam_task *task, lam_turn *turn);

/* Starts the task unless it is running, updates it, and stops it if that ends it. NULL runs for
 * ever. */
static inline lam_result lam_task_run(const lam_task *task, lam_turn *turn) {
    if (!task) {
        return LAM_RESULT_RUNNING;
    }
    return task->kind ? lam_task_run_stateful(task, turn) : task->update(turn, task->plan);
}

/* Stops the task if it is running. NULL is ignored. Halt a task before its successor starts. */
LAM_API void lam_task_halt(const lam_task *task, lam_turn *turn, lam_result why);

/* Runs it for this turn only, as on entering a state. */
LAM_API lam_result lam_task_run_once(const lam_task *task, lam_turn *turn);

/* A missing condition holds. */
static inline bool lam_turn_holds(const lam_turn *turn, const lam_expression *condition) {
    return !condition || lam_expression_holds(condition, turn->facts);
}

/* `fallback` for a missing expression. NaN or infinity fails the turn, and gives 0. */
LAM_API float lam_turn_value(lam_turn *turn, const lam_expression *expression, float fallback);

/* A number is rounded and clamped to fit a whole type. NaN or infinity fails the turn. A LAM_NAME
 * is passed as its id. */
LAM_API double lam_turn_get(const lam_turn *turn, lam_variable variable);
LAM_API void lam_turn_set(lam_turn *turn, lam_variable variable, double value);

/* Says that the task changed its mind, ahead of starting what it chose. This is how "why?" gets its
 * answer, so call it on each change, and only then. */
static inline void lam_turn_choose(lam_turn *turn, const lam_choice *choice) {
    if (turn->on_choice) {
        turn->on_choice(turn, choice);
    }
}

/* What a task does is put down to the newest choice. So a kind that runs tasks side by side gives
 * each a strand, which has a newest choice of its own. A part may have one. It is 0, and all of
 * these cost nothing, in a decider with no host. */
LAM_API uint32_t lam_compiler_strand(lam_compiler *compiler);

/* Starts the strand afresh, from the newest choice. */
static inline void lam_strand_begin(const lam_turn *turn, uint32_t strand) {
    if (turn->cause && strand != 0) {
        *(uint64_t *)lam_turn_state(turn, strand - 1) = *turn->cause;
    }
}

/* Choices belong to the strand until it is left, which takes what entering it returned. */
static inline uint64_t lam_strand_enter(const lam_turn *turn, uint32_t strand) {
    if (!turn->cause || strand == 0) {
        return 0;
    }
    const uint64_t outer = *turn->cause;
    const uint64_t own = *(const uint64_t *)lam_turn_state(turn, strand - 1);
    *turn->cause = own != 0 ? own : outer;
    return outer;
}

static inline void lam_strand_leave(const lam_turn *turn, uint32_t strand, uint64_t outer) {
    if (turn->cause && strand != 0) {
        lam_strand_begin(turn, strand);
        *turn->cause = outer;
    }
}

/* As lam_turn_choose(), for a choice with which the strand starts afresh. */
LAM_API void lam_strand_choose(lam_turn *turn, uint32_t strand, const lam_choice *choice);

static inline lam_result lam_strand_run(lam_turn *turn, uint32_t strand, const lam_task *task) {
    const uint64_t outer = lam_strand_enter(turn, strand);
    const lam_result result = lam_task_run(task, turn);
    lam_strand_leave(turn, strand, outer);
    return result;
}

static inline bool lam_news_matches(const lam_news *news, const lam_news *pattern) {
    return lam_name_equal(news->name, pattern->name) &&
           (pattern->detail.id == 0 || lam_name_equal(news->detail, pattern->detail));
}

/* The plan of each of the decider's tasks of a kind, outermost first, from `index` 0 until NULL. */
LAM_API const void *lam_decider_plan(const lam_decider *decider, const lam_task_kind *kind,
                                     uint32_t index);

/* Ask the turn's broker. With none, the turn fails. */
LAM_API lam_claim lam_turn_claim(lam_turn *turn, const lam_token *token);
LAM_API void lam_turn_release(lam_turn *turn, const lam_token *token);

/* ---- Hosting: where a decider's names come from, if not from a table ---- */

/* Each reports its own faults. core/decision.h is the host for layers. */
typedef struct lam_decider_host {
    const lam_expression *(*expression)(lam_compiler *compiler, const char *text);
    /* `declared` is NULL for lam_compiler_variable(). */
    lam_variable (*variable)(lam_compiler *compiler, const char *name, const lam_type *declared);
    lam_trait_pair (*trait)(lam_compiler *compiler, const char *name);
    lam_news (*news)(lam_compiler *compiler, const char *text);
    lam_name (*name)(lam_compiler *compiler, const char *text);
    /* Fills in the kind and settings of a task that is given by name. False if it knows none. */
    bool (*task)(lam_compiler *compiler, lam_task_def *def, lam_hint *hint);
    void *user;
    void (*term)(lam_compiler *compiler, const char *set, const char *name,
                 bool defines); /* optional */
} lam_decider_host;

/* Whether a fact of this type can be the variable that was asked for; if not, that is a fault. */
LAM_API bool lam_compiler_fits(lam_compiler *compiler, const char *name, lam_type type,
                               const lam_type *declared);

/* NULL if there is none. */
LAM_API const lam_decider_host *lam_compiler_host(const lam_compiler *compiler);

/* The parts that it is in, for a message: "machine, state 'chase'". Valid until the next call. */
LAM_API const char *lam_compiler_where(lam_compiler *compiler);

/* Whether any of its kinds is `serial`. */
LAM_API bool lam_decider_is_serial(const lam_decider *decider);

#endif
