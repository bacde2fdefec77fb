/* What lies behind lam_self_receive(). It is in a header only so that the call can be inlined, and
 * copy no more of a message than its reader uses. Nothing here is a promise. */
#ifndef LAMINA_CORE_INBOX_H
#define LAMINA_CORE_INBOX_H

#include <lamina/core/message.h>

/* One message in a layer's mailbox, or many that differ only in addressee, payload and ticket. */
typedef struct lam_internal_mail {
    lam_message message; /* the first */
    uint32_t stride;     /* from one payload to the next */
    uint32_t offset;     /* of its payload among the mailbox's own; UINT32_MAX if it is not there */
} lam_internal_mail;

/* One message in one agent's inbox, which is a ring of these. Mail and links count from 1. */
typedef struct lam_internal_mail_link {
    const void *payload; /* which also tells which of the mail's messages it is */
    uint32_t mail;
    uint32_t next;
} lam_internal_mail_link;

/* Marks an inbox of one message whose link has not been written, since its number says all. */
#define LAM_INTERNAL_MAIL_UNLINKED 0x80000000U

typedef struct lam_internal_inbox {
    const lam_internal_mail *mail;
    const lam_internal_mail_link *links;
    uint32_t next; /* 0 when all is read */
    uint32_t last;
} lam_internal_inbox;

static inline void lam_internal_inbox_read(const lam_internal_inbox *inbox, size_t number,
                                           lam_agent owner, lam_message *message) {
    const lam_internal_mail_link *link = &inbox->links[number - 1];
    const lam_internal_mail *mail = &inbox->mail[(size_t)link->mail - 1];
    *message = mail->message;
    message->payload = link->payload;
    if (link->payload != mail->message.payload) {
        const uint8_t *first = (const uint8_t *)mail->message.payload;
        message->to.agent = owner;
        message->ticket.id += (uint32_t)((const uint8_t *)link->payload - first) / mail->stride;
    }
}

static inline bool lam_internal_inbox_take(lam_internal_inbox *inbox, lam_agent owner,
                                           lam_message *message) {
    const size_t next = inbox->next;
    if (next == 0) {
        return false;
    }
    inbox->next = next == inbox->last ? 0 : inbox->links[next - 1].next;
    lam_internal_inbox_read(inbox, next, owner, message);
    return true;
}

#endif
