/* A message's way: posted as a letter into an outbox; at the barrier dispatched, or put in the
 * queue if it must wait; then copied once into the mailbox of each layer that has a subscriber.
 */
#ifndef LAMINA_CORE_PRIVATE_BUS_H
#define LAMINA_CORE_PRIVATE_BUS_H

#include "memory.h"
#include "shape.h"

#include <lamina/core/inbox.h>
#include <lamina/core/standard.h>
#include <lamina/core/world.h>

/* Room for any payload. */
typedef struct lami_payload {
    uint64_t words[LAM_MAX_PAYLOAD / sizeof(uint64_t)];
} lami_payload;

/* In an outbox, its payload follows it. */
typedef struct lami_letter {
    lam_message message;
    uint32_t size; /* of the payload */
    uint32_t due;  /* a tick; 0 for the next barrier */
    uint32_t period;
    uint32_t times;
    int32_t priority;
    uint32_t key;
    lam_name layer; /* that posted it, or that a receipt is for; no name for the game */
    bool wants_receipt;
    bool is_receipt;
    bool is_cancel; /* not a message: it withdraws the one with its ticket */
    bool is_bundle; /* it begins a lami_bundle */
} lami_letter;

/* In an outbox, letters that differ only in their addressees and payloads, and whose tickets count
 * up. It is saved and hashed as those letters. Of lam_bus_post_each(), the addressees follow it,
 * and then the payloads. Of single posts, each addressee has its payload next to it, so it can
 * grow. */
typedef struct lami_bundle {
    lami_letter letter;
    uint32_t count;
    uint32_t size; /* with all that follows it, aligned */
    uint32_t agent_stride;
    uint32_t payload_stride;
    uint64_t payloads; /* from the first addressee to the first payload */
} lami_bundle;

static inline const lam_agent *lami_bundle_agent(const lami_bundle *bundle, size_t item) {
    return (const lam_agent *)((const uint8_t *)(bundle + 1) + item * bundle->agent_stride);
}

/* Counted from the bundle's start. */
static inline size_t lami_bundle_payload_at(const lami_bundle *bundle, size_t item) {
    return sizeof *bundle + (size_t)bundle->payloads + item * bundle->payload_stride;
}

typedef struct lami_outbox {
    lami_buffer letters;
    uint32_t count;
    /* The game's latest run of single posts that could share a bundle. */
    uint32_t run_length;
    uint32_t run_at;  /* the offset of its last letter, or of its bundle */
    uint32_t run_end; /* `count` just after it */
    bool intricate; /* some letter merges, repeats or cancels, so all must pass through the queue */
} lami_outbox;

static inline uint32_t lami_letter_stride(const lami_letter *letter) {
    return letter->is_bundle ? ((const lami_bundle *)letter)->size
                             : lami_align(sizeof *letter + letter->size);
}

/* A place among an outbox's letters, those in bundles included. Start from zeros. */
typedef struct lami_outbox_walk {
    lami_letter *letter;
    void *payload;
    uint32_t at, item; /* of the next */
    lami_letter unbundled;
} lami_outbox_walk;

/* Listeners in the order added. Links count from 1. */
typedef struct lami_chain {
    uint32_t first;
    uint32_t last;
} lami_chain;

typedef struct lami_listener {
    uint64_t serial; /* rises along a topic's array */
    lam_listener_def def;
    bool ended;
    uint32_t next;
    lami_chain bucket; /* the array's slots double as a hash table of the listeners by agent */
} lami_listener;

typedef struct lami_topic {
    const char *name;
    lam_topic handle;
    lami_shape shape;
    lam_merge merge;
    lam_topic opposite;
    bool is_notice;
    bool is_subscribed; /* by any archetype that there has been */

    lami_listener *listeners;
    uint32_t listener_count;
    uint32_t listener_capacity;
    lami_chain unfiltered; /* the listeners that name no agent */
    bool has_filtered;     /* any other */
    uint64_t passed_over;  /* times that one which had ended was met, since they were pruned */

    lami_buffer kept; /* for the game: each a lam_message and its payload */
    uint32_t kept_from;

    lami_buffer payloads;  /* of the letters in the queue */
    uint32_t free_payload; /* an offset plus 1; a free one holds the next */
} lami_topic;

static inline uint32_t lami_kept_stride(const lami_topic *topic) {
    return (uint32_t)sizeof(lam_message) + lami_align(topic->shape.size);
}

static inline uint32_t lami_kept_count(const lami_topic *topic) {
    return (topic->kept.size - topic->kept_from) / lami_kept_stride(topic);
}

enum {
    LAMI_BY_TICKET,
    LAMI_BY_LIKENESS,
    LAMI_LOOKUPS,
};

/* A letter in the queue. Links count from 1. */
typedef struct lami_waiting {
    lami_letter letter;
    uint64_t sequence;
    int64_t rank; /* the least goes first */
    uint64_t keys[LAMI_LOOKUPS];
    uint32_t next[LAMI_LOOKUPS];
    uint32_t previous[LAMI_LOOKUPS];
    uint32_t payload;
    uint32_t heap_at;
    bool ready;
} lami_waiting;

typedef struct lami_heap {
    uint32_t *items;
    uint32_t count;
    uint32_t capacity;
} lami_heap;

typedef struct lami_queue {
    lami_waiting *entries;
    uint32_t used;
    uint32_t capacity;
    uint32_t free;
    lami_heap timers;  /* not yet due */
    lami_heap ready;   /* due, and waiting for the budget or the end of the batch */
    uint32_t *buckets; /* `bucket_count` for each lookup */
    uint32_t bucket_count;
    uint64_t sequence;
} lami_queue;

/* The first bundle that has mail for most of a stage's agents. All their turns will be looked at,
 * so it sets no alarms, and writes no link for an agent's only message.  */
typedef struct lami_flood {
    const struct lami_stage *stage; /* NULL if there is none */
    uint32_t mail;
    uint32_t first; /* the number of the first of the links that are kept for it, one a letter */
    uint32_t count;
} lami_flood;

/* The inboxes of one layer. Mail always wakes the layer, so it is emptied whole after each pass.
 * A bundle is mail only from a tick's first barrier, so none is left by the time of a snapshot. */
typedef struct lami_mailbox {
    lam_internal_mail *mail;
    uint32_t mail_count;
    uint32_t mail_capacity;
    lam_internal_mail_link *links;
    uint32_t link_count;
    uint32_t link_capacity;
    lami_buffer payloads;
    lami_flood flood;
} lami_mailbox;

static inline void *lami_mail_payload(const lami_mailbox *mailbox, const lam_internal_mail *mail) {
    return mail->offset != UINT32_MAX ? mailbox->payloads.bytes + mail->offset : NULL;
}

/* The number of an inbox's last link, which is written now if a flood left it out. */
static inline uint32_t lami_mailbox_settle(const lami_mailbox *mailbox, uint32_t last) {
    if (last & LAM_INTERNAL_MAIL_UNLINKED) {
        last -= LAM_INTERNAL_MAIL_UNLINKED;
        const lam_internal_mail *mail = &mailbox->mail[mailbox->flood.mail - 1];
        const size_t offset = (size_t)(last - mailbox->flood.first) * mail->stride;
        mailbox->links[last - 1] = (lam_internal_mail_link){
            (const uint8_t *)mail->message.payload + offset, mailbox->flood.mail, last};
    }
    return last;
}

typedef struct lami_bus {
    lam_names topic_names;
    lami_topic **topics;
    uint32_t topic_count;
    uint32_t topic_capacity;

    lami_outbox spare; /* the game's outbox, while it is being delivered */
    lami_buffer lent;  /* letters already delivered, in whose bundles this tick's mail lies */
    lami_queue queue;
    lami_mailbox mailboxes[LAM_MAX_LAYERS];

    uint32_t posted; /* by the game */
    uint64_t listeners_made;
    uint32_t budget_left;
    uint32_t complained_at;    /* the tick of the last report of lost messages, plus 1 */
    const lami_topic *calling; /* whose listeners are running */
    uint64_t delivered;
    uint64_t lost;
} lami_bus;

static inline lami_topic *lami_topic_of(const lami_bus *bus, lam_topic topic) {
    return topic.id - 1 < bus->topic_count ? bus->topics[topic.id - 1] : NULL;
}

/* ---- topic.c ---- */

/* Forgets all but the first `count`. No message may be of one that goes. */
void lami_topics_truncate(lam_world *world, uint32_t count);
void lami_bus_release(lam_world *world);

/* ---- outbox.c ---- */

/* Room for a letter, zeroed but for its size, and its payload. NULL if memory ran out. */
lami_letter *lami_outbox_add(lami_outbox *outbox, const lam_allocator *allocator, uint32_t size);
void lami_outbox_clear(lami_outbox *outbox);

/* Moves to the next letter. False at the end. */
bool lami_outbox_next(const lami_outbox *outbox, lami_outbox_walk *walk);

/* Counts a lost message, and reports the first of each tick. */
lam_status lami_message_lose(lam_world *world, lam_topic topic, lam_status why);

/* ---- post.c ---- */

/* Notes what a letter, once filled in, means for its outbox. */
void lami_outbox_note(lami_outbox *outbox, const lami_topic *topic, const lami_letter *letter);

bool lami_address_is_valid(const lam_address *to);

/* Tells a letter's poster what became of it, if it asked. */
void lami_receipt_send(lam_world *world, const lami_letter *letter, lam_receipt_outcome outcome,
                       uint32_t recipients);

/* ---- queue.c ---- */

static inline uint32_t lami_queue_count(const lami_queue *queue) {
    return queue->timers.count + queue->ready.count;
}

void *lami_queue_payload(const lam_world *world, const lami_waiting *entry);

/* Adds a letter as it is. Its `due` is set. */
lam_status lami_queue_insert(lam_world *world, const lami_letter *letter, const void *payload,
                             bool ready, uint64_t sequence);

/* Call it after inserting letters out of sequence. */
void lami_queue_order(lami_queue *queue);
/* Adds a letter, merging it if it is due. A failure is reported. */
void lami_queue_admit(lam_world *world, const lami_letter *letter, const void *payload);

/* Makes the timers that are due ready. */
void lami_queue_ripen(lam_world *world);

/* Takes the foremost ready letter. */
bool lami_queue_take(lam_world *world, lami_letter *letter, lami_payload *payload);

void lami_queue_cancel(lam_world *world, lam_ticket ticket);
void lami_queue_clear(lam_world *world);

/* ---- mailbox.c ---- */

/* The mail's number from 1, or 0 if memory ran out. */
uint32_t lami_mailbox_store(lami_mailbox *mailbox, const lam_allocator *allocator,
                            const lam_message *message, const void *payload, uint32_t size);

/* Appends stored mail to the ring that ends at `*last`. */
bool lami_mailbox_link(lami_mailbox *mailbox, const lam_allocator *allocator, uint32_t mail,
                       uint32_t *last);
void lami_mailbox_clear(lami_mailbox *mailbox);

/* Puts a message in its audience's inboxes, and returns how many agents got it. */
uint32_t lami_mailbox_distribute(lam_world *world, const lami_letter *letter, const void *payload);

/* The same for each letter of a bundle, where no tap, listener or receipt needs to know of it.
 * Its payloads are not copied, so it must last until the tick ends. */
void lami_mailbox_distribute_bundle(lam_world *world, const lami_bundle *bundle);

/* ---- listener.c ---- */

void lami_listeners_tell(lam_world *world, lami_topic *topic, const lam_message *message);

/* Whether any but an observer would be told. */
bool lami_listeners_would_hear(const lam_world *world, lami_topic *topic,
                               const lam_message *message);

/* Forgets those that have stopped listening or whose agents are gone. */
void lami_listeners_prune(lam_world *world, lami_topic *topic);

lam_status lami_topic_keep(lam_world *world, lami_topic *topic, const lam_message *message);

/* ---- snapshot_bus.c ---- */

const lam_table *lami_address_table(void);

/* ---- deliver.c ---- */

/* Delivers what the first `lanes` worker lanes and the game have posted, and what falls due. */
void lami_bus_deliver(lam_world *world, uint32_t lanes);

#endif
