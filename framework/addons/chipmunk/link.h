/* What the add-on's files share. */
#ifndef LAMINA_ADDONS_CHIPMUNK_LINK_H
#define LAMINA_ADDONS_CHIPMUNK_LINK_H

#include <lamina/addons/chipmunk.h>
#include <lamina/base/archive.h>
#include <lamina/core/agent.h>
#include <lamina/core/standard.h>

#include <chipmunk/chipmunk.h>

typedef struct link_attachment {
    lam_agent agent;
    cpBody *body; /* NULL for none */
    /* Attachments are also chained by their body's address, for look-up only. Each is an index + 1,
     * or 0: the first of the chain with this item's number, and the next of its own chain. */
    uint32_t first, next;
} link_attachment;

typedef struct link_touch {
    lam_agent agent;
    lam_contact contact;
    uint32_t order; /* in which it was found, to break ties */
    bool fresh;     /* two shapes met in the last step */
} link_touch;

typedef struct link_touches {
    link_touch *items;
    uint32_t count, capacity;
} link_touches;

struct lam_chipmunk {
    lam_world *world;
    cpSpace *space;
    uint32_t wall_categories;
    bool has_trees; /* rather than spatial hashes */
    bool rebuilt;   /* since contacts were last posted */

    link_attachment *attachments; /* by agent index */
    uint32_t attachment_capacity;

    link_touches touching; /* as last posted: sorted, each pair once */
    link_touches found;    /* since then */
};

/* The body at an agent index, or NULL if there is none or its agent is gone. */
cpBody *lam_link_body_at(const lam_chipmunk *link, uint32_t index);

bool lam_link_has_trees(const cpSpace *space);
void lam_link_faces(void *user, lam_vec2 least, lam_vec2 most, lam_wall_face_visitor *visit,
                    void *context);
void lam_link_transfer_touches(void *data, lam_archive *archive);

static inline bool link_is_wall(uint32_t wall_categories, const cpShape *shape) {
    if (cpShapeGetSensor(shape)) {
        return false;
    }
    return wall_categories ? (cpShapeGetFilter(shape).categories & wall_categories) != 0
                           : cpBodyGetType(cpShapeGetBody(shape)) == CP_BODY_TYPE_STATIC;
}

static inline cpVect link_widen(lam_vec2 vector) {
    return cpv((cpFloat)vector.x, (cpFloat)vector.y);
}

static inline lam_vec2 link_narrow(cpVect vector) {
    return lam_vec2_make((float)vector.x, (float)vector.y);
}

#endif
