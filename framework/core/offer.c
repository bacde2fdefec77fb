/* Names that one layer makes known to the others while an archetype compiles. */
#include "builder.h"

typedef struct offer {
    const char *kind;
    const char *name;
    const void *data;
} offer;

void lam_builder_offer(lam_builder *builder, const char *kind, const char *name, const void *data) {
    if (!kind || !name || !data) {
        lam_builder_fail(builder, LAM_INVALID, "an offer needs a kind, a name and data");
        return;
    }
    offer *added = lami_list_add(builder, &builder->offers, sizeof *added);
    if (added) {
        *added = (offer){kind, name, data};
    }
}

const char *lam_builder_next_offer(const lam_builder *builder, const char *kind, uint32_t *cursor) {
    const offer *offers = builder->offers.items;
    while (kind && *cursor < builder->offers.count) {
        const offer *next = &offers[(*cursor)++];
        if (strcmp(next->kind, kind) == 0) {
            return next->name;
        }
    }
    return NULL;
}

const void *lam_builder_find_offer(const lam_builder *builder, const char *kind, const char *name) {
    const offer *offers = builder->offers.items;
    for (uint32_t i = 0; kind && name && i < builder->offers.count; i++) {
        if (strcmp(offers[i].kind, kind) == 0 && strcmp(offers[i].name, name) == 0) {
            return offers[i].data;
        }
    }
    return NULL;
}
