#include "nesting_maker.h"

#include <lamina/base/random.h>

#include <string.h>

enum {
    DEPTH = 3,
    CHILDREN = 3,
};

/* Its draws depend only on the seed and the path, so that an edit elsewhere leaves it as it is. */
typedef struct part {
    lam_writer *text;
    uint64_t seed;
    uint64_t edit;
    uint32_t depth;
    char path[2 * DEPTH + 2];
    lam_random random;
} part;

static void write_task(part at);

static part child_of(const part *parent, int letter) {
    part child = *parent;
    const size_t length = strlen(child.path);
    child.path[length] = (char)letter;
    child.depth += letter != '$';
    child.random = lam_random_make(child.seed, lam_hash_bytes(0, child.path, length + 1));
    return child;
}

static uint32_t below(part *at, uint32_t bound) {
    return lam_random_below(&at->random, bound);
}

static uint32_t edited(const part *at, uint32_t bound) {
    lam_random random = lam_random_make(at->edit, lam_hash_bytes(0, at->path, sizeof at->path));
    return at->edit == 0 ? 0 : lam_random_below(&random, bound);
}

/* Each "?" becomes a condition, "#" a time, "@" the path, and "*" a task. What stands between two
 * "|" is left out half of the time. */
static void put(part *at, const char *pattern) {
    bool is_optional = false;
    for (; *pattern; pattern++) {
        if (*pattern == '?') {
            const int fact = 'x' + (int)below(at, 3);
            lam_write_text(at->text, "%c > 0.%u", fact, 2 + below(at, 5));
        } else if (*pattern == '#') {
            lam_write_text(at->text, "0.%u", 1 + below(at, 5) + edited(at, 4));
        } else if (*pattern == '@') {
            lam_write_text(at->text, "%s", at->path);
        } else if (*pattern == '*') {
            write_task(*at);
        } else if (*pattern != '|') {
            lam_write_text(at->text, "%c", *pattern);
        } else if (!is_optional && below(at, 2)) {
            pattern = strchr(pattern + 1, '|');
        } else {
            is_optional = !is_optional;
        }
    }
}

/* The children that the edit has left, of which there is at least one. */
static uint32_t children_of(const part *at, int first, part *children) {
    uint32_t count = 0;
    for (int i = 0; i < CHILDREN; i++) {
        children[count] = child_of(at, first + i);
        count += edited(&children[count], 5) != 1 || (count == 0 && i == CHILDREN - 1);
    }
    return count;
}

static void put_each(part *at, const char *before, int first, const char *pattern,
                     const char *after) {
    part children[CHILDREN];
    const uint32_t count = children_of(at, first, children);
    put(at, before);
    for (uint32_t i = 0; i < count; i++) {
        put(&children[i], pattern);
        put(at, i + 1 < count ? ", " : after);
    }
}

static void write_states(part *at) {
    static const char *const triggers[] = {"when: ?|, for: #|",
                                           "on: hit|, interrupt: true|",
                                           "after: #|, spread: #|",
                                           "when: ?, interrupt: true",
                                           "on: ended",
                                           "after: #, resume: true"};
    part states[CHILDREN];
    const uint32_t count = children_of(at, 'a', states);
    put(at, "|history: deep, |states: {");
    for (uint32_t i = 0; i < count; i++) {
        part *state = &states[i];
        put(state, "n@: {enter: {say: >@}, exit: {say: <@}, |dwell: #, ||cooldown: #, |");
        put(state, "transitions: [");
        for (uint32_t j = 0; j < 2; j++) {
            put(state, "{");
            put(state, triggers[below(state, LAM_COUNT(triggers))]);
            put(&states[(i + j + 1) % count], j == 0 ? ", to: n@}, " : ", to: n@}], ");
        }
        if (state->depth < DEPTH && below(state, 4) == 0) {
            write_states(state);
        } else {
            put(state, "do: *");
        }
        put(at, i + 1 < count ? "}, " : "}}");
    }
}

static void write_tree(part *at) {
    static const char *const lists[] = {
        "sequence",        "selector",        "reactive_sequence",        "reactive_selector",
        "random_selector", "scored_sequence", "successes: any, parallel", "parallel"};
    const char *list = lists[below(at, LAM_COUNT(lists))];
    const bool needs_token = below(at, 3) == 0;
    part within = needs_token ? child_of(at, '$') : *at;
    put(at, needs_token ? "{tree: {token: {name: turn|, queue: true|}, " : "{tree: {");
    put(at, list);
    put_each(&within, ": [", strstr(list, "parallel") ? 'A' : '0',
             "{name: n@, |when: ?, ||cooldown: #, ||timeout: #, ||retry: 1, |do: *}", "]}}");
}

static void write_personality(part *at) {
    put_each(at, "{personality: {|every: #, ||once: true, |actions: {", '0', "n@: *", "}, ");
    put_each(at, "situations: {struck: {on: hit, weights: [", '0', "n@", "]}, ");
    put_each(at, "usual: {when: ?, weights: {", '0', "n@: y", "}}}}}");
}

static void write_network(part *at) {
    put_each(at, "{network: {|budget: 1, |retry: #, actions: {", '0', "n@: {do: *}", "}, ");
    put_each(at, "tasks: {live: [", '0', "{when: ?, steps: [n@|, n@|]}", "]}}}");
}

static void write_pair(const part *at, const char *before, int first, const char *between,
                       const char *after) {
    part one = child_of(at, first);
    part other = child_of(at, first + 1);
    put(&one, before);
    put(&one, "*");
    put(&other, between);
    put(&other, "*");
    put(&other, after);
}

/* Some go on to restart the nearest state around them. */
static void write_leaf(part *at) {
    size_t state = strlen(at->path);
    while (state > 0 && !strchr("abc", at->path[state - 1])) {
        state--;
    }
    const int letter = 'a' + (int)below(at, 26);
    if (state > 0 && below(at, 4) == 0) {
        lam_write_text(at->text, "{steps: [{act: %c%s}, {goto: n%.*s}]}", letter, at->path,
                       (int)state, at->path);
    } else {
        lam_write_text(at->text, "{act: %c%s}", letter, at->path);
    }
}

static void write_task(part at) {
    at.random = lam_random_make(at.seed + 1, lam_hash_bytes(0, at.path, sizeof at.path));
    switch (at.depth == DEPTH ? UINT32_MAX : below(&at, 16)) {
    case 0:
    case 1:
        put(&at, "{machine: {|stack: 1, |");
        write_states(&at);
        put(&at, "}}");
        break;
    case 2:
    case 3:
        write_tree(&at);
        break;
    case 4:
        put_each(&at, "{fuzzy_machine: {|top: 2, |states: {", 'U',
                 "n@: {degree: ?, |fall: #, |enter: {say: >@}, exit: {say: <@}, do: *}", "}}}");
        break;
    case 5:
        put_each(&at, "{utility: {|dwell: #, ||once: true, |retry: #, options: {", '0',
                 "n@: {weight: (?) + #, |when: ?, ||cooldown: #, |do: *}", "}}}");
        break;
    case 6:
        write_personality(&at);
        break;
    case 7:
        put_each(&at, "{|once: true, |rules: {", 'A',
                 "n@: {when: ?, |while: ?, ||for: #, ||cooldown: #, ||on: hit, |do: *}", "}}");
        break;
    case 8:
        put_each(&at, "{decision_tree: {|dwell: #, |default: {wait: #}, branches: [", '0',
                 "{name: n@, when: ?, do: *}", "]}}");
        break;
    case 9:
        put_each(&at, "{script: {|repeat: 2, |steps: [", '0',
                 "{name: n@, |for: #, ||until: ?, ||if: ?, |do: *}", "]}}");
        break;
    case 10:
        put_each(&at,
                 "{planner: {|budget: 1, |retry: #, state: {done: {own: true, most: 2}, near: ?}, "
                 "goals: {all: done >= 2}, actions: {",
                 '0', "n@: {gives: done += 1, |needs: near, ||when: ?, |cost: #, do: *}", "}}}");
        break;
    case 11:
        write_network(&at);
        break;
    case 12:
        write_pair(&at, "{moods: {do: ", '0',
                   ", values: {fear: {rate: 1, causes: {on: hit, add: #}, override: {at: #, do: ",
                   "}}}}}");
        break;
    case 13:
        write_pair(&at, "{steps: [", '0', ", ", "]}");
        break;
    case 14:
        write_pair(&at, "{together: [", 'A', ", ", "]}");
        break;
    default:
        write_leaf(&at);
    }
}

const char *nesting_make(lam_writer *text, uint64_t seed, uint64_t edit) {
    text->size = 0;
    write_task((part){text, seed, edit});
    return (const char *)text->bytes;
}
