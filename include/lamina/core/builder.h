/* What a layer may do while an archetype compiles: declare its own facts, state and sources, and
 * bind the names that it reads to slots, which it keeps in its plan.
 *
 * A call that finds a fault returns zeros or NULL, and so does one that takes a name on trust
 * (draft.h). Later calls put up with those, so a layer need check only the pointers that it goes on
 * to use. Pass the definition's own texts: a draft knows their places by their addresses. Names are
 * copied.
 */
#ifndef LAMINA_CORE_BUILDER_H
#define LAMINA_CORE_BUILDER_H

#include <lamina/core/layer.h>
#include <lamina/core/signal.h>
#include <lamina/techniques/decide/chart.h>
#include <lamina/techniques/decide/expression.h>

/* Where a fact lies in each agent of one archetype. */
typedef struct lam_slot {
    uint32_t id; /* 0 if there is no such fact */
    uint32_t offset;
    uint32_t count; /* of items */
} lam_slot;

/* A fact that this layer writes. */
typedef struct lam_own_slot {
    lam_slot slot;
} lam_own_slot;

/* Where a piece of this layer's private state lies. */
typedef struct lam_state_slot {
    uint32_t offset;
} lam_state_slot;

/* One writer of one signal, within an archetype. */
typedef struct lam_source {
    uint32_t id; /* 0 is none */
} lam_source;

/* Room for a cause in each agent, which exists only while tracing. */
typedef struct lam_memo {
    uint32_t id; /* 0 is none */
} lam_memo;

/* A subscription that each agent turns on and off. */
typedef struct lam_subscription {
    lam_state_slot flag;
} lam_subscription;

enum {
    LAM_MAX_AGENT_BYTES = 1 << 20 /* of an agent's facts, and of its state in each layer */
};

/* For topics, signals, resources and registered code. Do not spawn or create archetypes. */
LAM_API lam_world *lam_builder_world(const lam_builder *builder);

/* The layer's `plan_size` bytes, zeroed at first, the same in both passes. Never NULL. */
LAM_API void *lam_builder_plan(const lam_builder *builder);

/* Seconds between the layer's scheduled updates: a whole number of ticks. */
LAM_API float lam_builder_interval(const lam_builder *builder);

/* The same at its slowest level of detail, sleep aside. A turn has its own in `self->interval`. */
LAM_API float lam_builder_longest_interval(const lam_builder *builder);

/* Memory that lives as long as the archetype. Blocks are zeroed; a NULL text gives "". */
LAM_API void *lam_builder_allocate(lam_builder *builder, size_t count, size_t size);
LAM_API const char *lam_builder_text(lam_builder *builder, const char *text);

/* As lam_world_name(). */
LAM_API lam_name lam_builder_name(lam_builder *builder, const char *text);

/* Fails the archetype and stops compiling: later calls return zeros and NULL. The message gets the
 * archetype's and layer's names, and the place, in front. */
LAM_API void lam_builder_fail(lam_builder *builder, lam_status status, const char *format, ...)
    LAM_PRINTF(3, 4);

/* Whether compiling goes on. With a draft, it does after any number of lam_builder_fault(). */
LAM_API bool lam_builder_is_ok(const lam_builder *builder);

/* Reports a fault in a text, struct or member of the definition, or with NULL in the current place.
 * The archetype fails in the end, but compiling carries on, to find more. LAM_SUSPECT only warns.
 */
LAM_API void lam_builder_fault(lam_builder *builder, const void *about, lam_status status,
                               const char *format, ...) LAM_PRINTF(4, 5);

/* Where faults gather; never NULL. A failure recorded there fails the archetype. Its memory serves
 * as scratch while compiling. */
LAM_API lam_draft *lam_builder_draft(const lam_builder *builder);

/* Has `release` run when this version of the archetype is destroyed, or fails to compile. If even
 * that cannot be arranged, it runs at once, and the result is false. */
LAM_API bool lam_builder_cleanup(lam_builder *builder, void (*release)(void *data), void *data);

/* Adds a decider's outline, which must live as long as the archetype, to its description. */
LAM_API void lam_builder_chart(lam_builder *builder, const lam_chart *chart);

/* Says which part of the definition is being read, such as ("entry", "flee"), for any failure that
 * follows. NULL clears it. */
LAM_API void lam_builder_place(lam_builder *builder, const char *kind, const char *name);

/* Whether a member, or a struct as a whole, has a fault from being read. It is then zero, so a
 * check that rests on it would only mislead. */
LAM_API bool lam_builder_is_misread(const lam_builder *builder, const void *member);

/* Steps through a list of names as lam_word_next() does, and gives NULL at its end. Until the next
 * call, a fault about the word comes to its place in the list. */
LAM_API const char *lam_builder_next_word(lam_builder *builder, const char **list);

/* A fault unless a setting is a number from `least` to `most`. Returns the value, or `least`. The
 * first takes a member of the definition, and the second a value that was worked out. */
LAM_API float lam_builder_setting(lam_builder *builder, const char *setting, const float *value,
                                  float least, float most);
LAM_API float lam_builder_number(lam_builder *builder, const char *setting, float value,
                                 float least, float most);

/* A fault unless a list passes lam_list_check(). Returns whether to go on and read it. */
LAM_API bool lam_builder_list(lam_builder *builder, const char *setting, const void *items,
                              uint32_t count, uint32_t most);

/* Adds a line to the archetype's description: a technique in use, an entry of a stack. */
LAM_API void lam_builder_note(lam_builder *builder, const char *format, ...) LAM_PRINTF(2, 3);

/* Keeps this layer on the game's thread for this archetype, because a callback is not pure. */
LAM_API void lam_builder_serial(lam_builder *builder);

/* ---- Declaring: in either pass, but other layers can bind only what `declare` made ---- */

/* A fact of `count` items that this layer writes, zero at first. */
LAM_API lam_own_slot lam_builder_fact(lam_builder *builder, const char *name,
                                      const lam_table *table, uint32_t count);

/* In its place, where the table is unknown because the code or resource behind the fact is. Any use
 * of the name then passes, rather than being a second fault. */
LAM_API void lam_builder_unknown_fact(lam_builder *builder, const char *name);

/* Private state for each agent, zero at first. It holds no pointers. Saves match it by this name,
 * which must be unique within the layer, and a save may come from an edited archetype: prefer names
 * to indices, and check any index before using it. */
LAM_API lam_state_slot lam_builder_state(lam_builder *builder, const char *name,
                                         const lam_table *table, uint32_t count);

/* A source of a signal. Its name must be unique among that signal's. */
LAM_API lam_source lam_builder_source(lam_builder *builder, lam_signal signal, const char *name,
                                      int32_t priority);

/* Says that of the layer's sources of one signal that are so marked, only one is wanted at a time.
 * They then share the room for one value, and a write by one withdraws the others. */
LAM_API void lam_builder_take_turns(lam_builder *builder, lam_source source);

/* For lam_self_keep(). Unlike a LAM_CAUSE field it takes no room in the state. The name must be
 * unique among the layer's memos. */
LAM_API lam_memo lam_builder_memo(lam_builder *builder, const char *name);

/* Messages of this topic reach the layer's inbox. Subscribing twice delivers once. */
LAM_API void lam_builder_subscribe(lam_builder *builder, lam_topic topic);

/* The same, but only while lam_self_listen() has it on. It starts off. The name is a state's. */
LAM_API lam_subscription lam_builder_subscription(lam_builder *builder, lam_topic topic,
                                                  const char *name);

/* These record the wiring, for descriptions and for the warning about a goal that nothing follows.
 */
LAM_API void lam_builder_reads(lam_builder *builder, lam_signal signal);
LAM_API void lam_builder_posts(lam_builder *builder, lam_topic topic);

/* Makes a name known to the archetype's other layers, as the behavior layer does its entries. The
 * texts and `data`, which is not NULL, must last until the archetype is compiled. */
LAM_API void lam_builder_offer(lam_builder *builder, const char *kind, const char *name,
                               const void *data);

/* A name is only a number once compiled, so a misspelt one would merely never match. To get a
 * warning instead, say which names a set has, and where one is looked for. A set is the path of a
 * name fact, such as "mode", or one of standard.h's LAM_TERMS_. One with no names is not checked.
 */
LAM_API void lam_builder_define(lam_builder *builder, const char *set, const char *name);
LAM_API void lam_builder_mention(lam_builder *builder, const char *set, const char *name,
                                 const void *about);

/* Offered under the path of a name fact, with a set as the data: its names come from that set. */
#define LAM_TERMS_OFFER "terms"

/* Mentions a name in the set of a fact, as lam_builder_expression() does for `mode == 'calm'`. */
LAM_API void lam_builder_compare(lam_builder *builder, const char *path, const char *name,
                                 const void *about);

/* ---- Binding: in `bind` ---- */

/* The data offered under a name, or NULL, without failing. */
LAM_API const void *lam_builder_find_offer(const lam_builder *builder, const char *kind,
                                           const char *name);

/* Steps through the names offered of a kind, from a `cursor` of 0 until NULL. */
LAM_API const char *lam_builder_next_offer(const lam_builder *builder, const char *kind,
                                           uint32_t *cursor);

/* The table of a fact of this archetype, or NULL, without failing. */
LAM_API const lam_table *lam_builder_fact_table(const lam_builder *builder, const char *name);

/* Binds a fact, and fails if there is none with this table. "group.alarm" binds a copy of the fact
 * `alarm` from the nearest group above the agent that has it, as of the last barrier; zero if none
 * does. The group's archetype must be created first. */
LAM_API lam_slot lam_builder_bind(lam_builder *builder, const char *name, const lam_table *table);

/* Binds a float fact. If there is none, adds it as a trait with the value `fallback`. */
LAM_API lam_slot lam_builder_trait(lam_builder *builder, const char *name, float fallback);

/* The same, and a fault if the archetype gives it a value outside the range. The game and moods may
 * still take it beyond. */
LAM_API lam_slot lam_builder_bounded_trait(lam_builder *builder, const char *name, float fallback,
                                           float least, float most);

/* A trait that this layer shifts, in either pass. Everything reads the shifted value under the
 * trait's name, and the game's own as `base.NAME`. A write by the game sets both, and when the
 * layer stops the base shows again. The trait must be a float of the game's, or else is a fault. */
typedef struct lam_shifted_trait {
    lam_slot base;
    lam_own_slot shifted;
} lam_shifted_trait;

LAM_API lam_shifted_trait lam_builder_shift(lam_builder *builder, const char *name);

/* Finds a plain value such as "home.x" among the agent's facts, to read it, and says whether this
 * layer writes it. It does not fail the builder; the error offers the nearest name. */
LAM_API lam_status lam_builder_find_path(lam_builder *builder, const char *path, lam_field *found,
                                         bool *own, lam_error *error);

/* Compiles an expression over the agent's facts, for `self->facts`. NULL for a NULL text. It may
 * read a trait that a later call adds, in this layer or another. */
LAM_API const lam_expression *lam_builder_expression(lam_builder *builder, const char *text);

/* Lets this layer read a fact of other agents with lam_fact_get(). */
LAM_API lam_fact lam_builder_watch(lam_builder *builder, const char *name);

/* Any layer's or the game's source, to inhibit it. None, without failing, if there is none. */
LAM_API lam_source lam_builder_find_source(const lam_builder *builder, lam_signal signal,
                                           const char *name);

/* As lam_world_tags(), for tags that the layer looks for. The world warns if nobody has them. */
LAM_API lam_tags lam_builder_tags(lam_builder *builder, const char *names);

/* Each finds a fault, and offers the nearest name, if there is none. */
LAM_API lam_signal lam_builder_signal(lam_builder *builder, const char *name);
LAM_API lam_topic lam_builder_topic(lam_builder *builder, const char *name);
LAM_API const void *lam_builder_code(lam_builder *builder, const char *kind, const char *name);
LAM_API void *lam_builder_resource(lam_builder *builder, const char *kind, const char *name);

#endif
