#include "wire.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORD_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

enum {
    VERSION = 1,
    MOST_KEY = 127,
    MOST_TEXT = 1024,
    DEFAULT_TIMEOUT = 600,
    MOST_SECONDS = 1000000000,
    ID_SIZE = 21,
};

static const char *const ends[] = {"done", "refused", "crashed", "hung", "mute", NULL};
static const char *const states[] = {"holding", "playing", "returned", "ended", NULL};
static const char *const verdicts[] = {"keep", "drop", "pass", "leave", NULL};

static bool is_made_of(const char *text, const char *letters, size_t most) {
    const size_t length = strspn(text, letters);
    return length > 0 && length <= most && !text[length];
}

bool lami_trial_is_name(const char *text) {
    return is_made_of(text, WORD_LETTERS "-", LAMI_TRIAL_MOST_NAME);
}

bool lami_trial_is_text(const char *text, size_t most) {
    bool is_ascii = true;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < ' ' || *at == 0x7f) {
            return false;
        }
        is_ascii = is_ascii && *at < 0x80;
    }
    json_t *checked = is_ascii ? json_true() : json_string(text); /* it takes only UTF-8 */
    const bool is_valid = checked != NULL;
    json_decref(checked);
    return is_valid && strlen(text) <= most;
}

lam_status lami_trial_check(const lam_trial *given, lam_error *error) {
    if (given->value_count > LAMI_TRIAL_MOST_VALUES || (given->value_count > 0 && !given->values)) {
        return lam_error_set(error, LAM_INVALID, "a trial needs a list of up to %d values",
                             LAMI_TRIAL_MOST_VALUES);
    }
    if (!(given->timeout >= 0 && given->timeout <= MOST_SECONDS)) {
        return lam_error_set(error, LAM_INVALID, "a trial's timeout must be from 0 to %d seconds",
                             MOST_SECONDS);
    }
    for (uint32_t i = 0; i < given->value_count; i++) {
        const char *key = given->values[i].key ? given->values[i].key : "";
        if (strspn(key, WORD_LETTERS) == 0 || !is_made_of(key, WORD_LETTERS ".:/-", MOST_KEY)) {
            return lam_error_set(error, LAM_INVALID,
                                 "a worker takes no key '%.60s': a key is a letter, a digit or _, "
                                 "then those or any of .:/- up to %d in all",
                                 key, MOST_KEY);
        }
        if (!given->values[i].text || !lami_trial_is_text(given->values[i].text, MOST_TEXT)) {
            return lam_error_set(error, LAM_INVALID,
                                 "the value of '%s' must be up to %d bytes of UTF-8, with no "
                                 "control characters",
                                 key, MOST_TEXT);
        }
    }
    return LAM_OK;
}

/* ---- Reading ---- */

/* The first fault sticks. After it the readers give harmless values. */
typedef struct tree_reader {
    json_t *tree;
    lam_error *error;
    lam_status status;
} tree_reader;

static bool require(tree_reader *reader, bool holds, const char *key, const char *what) {
    if (!holds && reader->status == LAM_OK) {
        reader->status = lam_error_set(reader->error, LAM_BAD_DATA, "'%s' must be %s", key, what);
    }
    return holds;
}

static tree_reader start_reading(json_t *tree, lam_error *error) {
    tree_reader reader = {tree, error};
    require(&reader, json_number_value(json_object_get(tree, "version")) == VERSION, "version",
            "1");
    return reader;
}

static const char *read_string(tree_reader *reader, const char *key, size_t most) {
    const char *text = json_string_value(json_object_get(reader->tree, key));
    return require(reader, text && strlen(text) <= most, key, "a string within its limit") ? text
                                                                                           : "";
}

static const char *read_label(tree_reader *reader, const char *key) {
    const char *text = read_string(reader, key, LAMI_TRIAL_MOST_LABEL);
    require(reader, lami_trial_is_text(text, LAMI_TRIAL_MOST_LABEL), key, "printable");
    return text;
}

static double read_number(tree_reader *reader, const char *key, double least, double most) {
    const json_t *given = json_object_get(reader->tree, key);
    const double number = json_number_value(given);
    const bool fits = json_is_number(given) && number >= least && number <= most;
    return require(reader, fits, key, "a number within its range") ? number : least;
}

static int read_choice(tree_reader *reader, const char *key, const char *const *choices) {
    const char *text = read_string(reader, key, SIZE_MAX);
    for (int i = 0; choices[i]; i++) {
        if (strcmp(text, choices[i]) == 0) {
            return i;
        }
    }
    require(reader, false, key, "one of the known words");
    return 0;
}

/* Ids are strings, as many languages would round such a number. */
static const char *write_id(uint64_t id, char text[ID_SIZE]) {
    snprintf(text, ID_SIZE, "%" PRIu64, id);
    return text;
}

static uint64_t read_id(tree_reader *reader) {
    const char *text = read_string(reader, "trial", ID_SIZE);
    const uint64_t id = strtoull(text, NULL, 10);
    char again[ID_SIZE];
    require(reader, strcmp(write_id(id, again), text) == 0, "trial", "a number in a string");
    return id;
}

/* ---- The messages ---- */

json_t *lami_trial_offer_write(const lami_trial_offer *offer) {
    const lam_trial *given = &offer->trial;
    json_t *values = json_array();
    for (uint32_t i = 0; i < given->value_count; i++) {
        const lam_trial_value *value = &given->values[i];
        if (json_array_append_new(values, json_pack("[ss]", value->key, value->text)) != 0) {
            json_decref(values);
            return NULL;
        }
    }
    char id[ID_SIZE];
    return json_pack("{si ss ss sI so sf sf sb}", "version", VERSION, "run", offer->run, "trial",
                     write_id(given->id, id), "seed", (json_int_t)given->seed, "values", values,
                     "timeout", given->timeout > 0 ? given->timeout : DEFAULT_TIMEOUT, "lease",
                     offer->lease, "alone", (int)offer->alone);
}

lam_status lami_trial_offer_read(json_t *tree, lami_trial_offer *offer, lam_trial_value *values,
                                 lam_error *error) {
    tree_reader reader = start_reading(tree, error);
    *offer = (lami_trial_offer){.trial.values = values};
    offer->run = read_string(&reader, "run", LAMI_TRIAL_MOST_NAME);
    require(&reader, lami_trial_is_name(offer->run), "run", "letters, digits, _ and -");
    offer->trial.id = read_id(&reader);
    const double seed = read_number(&reader, "seed", 0, UINT32_MAX);
    offer->trial.seed = (uint32_t)seed;
    require(&reader, offer->trial.seed == seed, "seed", "a whole number");
    offer->trial.timeout = read_number(&reader, "timeout", 0, MOST_SECONDS);
    offer->lease = read_number(&reader, "lease", 1, LAMI_TRIAL_LONGEST_LEASE);
    offer->alone = json_is_true(json_object_get(tree, "alone"));

    const json_t *list = json_object_get(tree, "values");
    const size_t count = json_array_size(list);
    require(&reader, json_is_array(list) && count <= LAMI_TRIAL_MOST_VALUES, "values",
            "a list of up to 1024");
    for (size_t i = 0; i < count && reader.status == LAM_OK; i++) {
        const int status =
            json_unpack(json_array_get(list, i), "[ss!]", &values[i].key, &values[i].text);
        require(&reader, status == 0, "values", "pairs of strings");
    }
    offer->trial.value_count = (uint32_t)count;
    return reader.status == LAM_OK ? lami_trial_check(&offer->trial, error) : reader.status;
}

json_t *lami_trial_report_write(const lami_trial_report *report) {
    const lam_trial_outcome *outcome = &report->outcome;
    char id[ID_SIZE];
    json_t *tree =
        json_pack("{si ss ss ss ss}", "version", VERSION, "trial", write_id(outcome->id, id),
                  "worker", report->worker, "build", report->build, "state", states[report->state]);
    if (report->state != LAMI_TRIAL_ENDED) {
        return tree;
    }
    json_t *ending = json_pack("{ss ss sf}", "end", ends[outcome->end],
                               outcome->end == LAM_TRIAL_DONE ? "result" : "why", outcome->text,
                               "seconds", outcome->seconds);
    if (json_object_update(tree, ending) != 0) {
        json_decref(tree);
        tree = NULL;
    }
    json_decref(ending);
    return tree;
}

lam_status lami_trial_report_read(json_t *tree, lami_trial_report *report, lam_error *error) {
    tree_reader reader = start_reading(tree, error);
    *report = (lami_trial_report){.outcome.id = read_id(&reader)};
    report->worker = read_label(&reader, "worker");
    report->build = read_label(&reader, "build");
    report->state = (lami_trial_state)read_choice(&reader, "state", states);
    if (report->state != LAMI_TRIAL_ENDED) {
        return reader.status;
    }
    lam_trial_outcome *outcome = &report->outcome;
    outcome->end = (lam_trial_end)read_choice(&reader, "end", ends);
    outcome->seconds = read_number(&reader, "seconds", 0, MOST_SECONDS);
    if (outcome->end != LAM_TRIAL_DONE) {
        outcome->text = read_string(&reader, "why", LAM_TRIAL_MAX_WHY);
        return reader.status;
    }
    outcome->text = read_string(&reader, "result", LAM_TRIAL_MAX_RESULT);
    json_t *result = json_loads(outcome->text, JSON_DECODE_INT_AS_REAL, NULL);
    require(&reader, json_is_object(result), "result", "the text of a JSON object");
    json_decref(result);
    return reader.status;
}

json_t *lami_trial_verdict_write(lami_trial_verdict verdict, const char *why) {
    return json_pack("{si ss ss*}", "version", VERSION, "verdict", verdicts[verdict], "why", why);
}

lam_status lami_trial_verdict_read(json_t *tree, lami_trial_verdict *verdict, const char **why,
                                   lam_error *error) {
    tree_reader reader = start_reading(tree, error);
    *verdict = (lami_trial_verdict)read_choice(&reader, "verdict", verdicts);
    *why = *verdict == LAMI_TRIAL_LEAVE ? read_string(&reader, "why", LAM_TRIAL_MAX_WHY) : "";
    return reader.status;
}
