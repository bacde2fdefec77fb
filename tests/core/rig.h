/* A world with three stand-in layers, "first", "second" and "third", that do what a test says. */
#ifndef TESTS_CORE_RIG_H
#define TESTS_CORE_RIG_H

#include <support/harness.h>

#include <lamina/core/archetype.h>
#include <lamina/core/fact.h>
#include <lamina/core/self.h>
#include <lamina/core/snapshot.h>
#include <lamina/core/standard.h>

/* What a stand-in layer does. A test may change it between ticks. */
typedef struct rig_layer {
    void (*declare)(lam_builder *builder);
    void (*bind)(lam_builder *builder);
    void (*turn)(lam_self *self); /* for each agent */
    void (*start)(lam_self *self);
    void (*stop)(lam_self *self);
    lam_layer_def def;
    void (*range)(lam_self *self); /* ahead of the turns of a range */
} rig_layer;

/* One message as an agent received it. */
typedef struct rig_entry {
    lam_agent agent;
    const char *layer;
    uint32_t tick;
    lam_topic topic;
    int32_t number; /* its payload, on a topic of numbers */
} rig_entry;

enum {
    RIG_LOG_LENGTH = 8192
};

typedef struct rig_state {
    lam_world *world;
    rig_layer first, second, third;
    lam_topic numbers; /* carries an int32_t */
    uint32_t failures;
    uint32_t warnings;
    lam_error report; /* the latest of either */
    rig_entry log[RIG_LOG_LENGTH];
    uint32_t logged;
} rig_state;

extern rig_state rig;

/* Ends any earlier world, and makes one that ticks ten times a second unless `def` says otherwise.
 */
lam_world *rig_open(lam_world_def def);
void rig_close(void);

/* Runs the cases, and ends the last world. */
int rig_run(const test_case *cases, size_t count);

/* `layers` is the letters of the layers that it has: "13" for the first and the third. */
lam_archetype rig_archetype(const char *name, const char *layers);
lam_agent rig_spawn(lam_archetype archetype, float x, float y);
void rig_step(uint32_t ticks);

lam_ticket rig_post(lam_address to, int32_t number, lam_post options);
int32_t rig_number(const lam_message *message);

/* For `declare` and `turn`: subscribe to numbers, and log all that is received. */
void rig_subscribe(lam_builder *builder);
void rig_log_mail(lam_self *self);

/* The numbers logged so far, as "1 2 3". */
const char *rig_numbers(void);

#endif
