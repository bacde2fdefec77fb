/* Positions by name. Unlike a lam_names table it takes any text, and copies none. */
#include "parse.h"

#include <string.h>

typedef struct lami_index_item {
    const char *name;
    uint32_t position;
} index_item;

bool lami_index_start(lami_index *index, lam_draft *draft, size_t count) {
    uint32_t size = 2;
    while (size < 2 * count) {
        size *= 2;
    }
    *index = (lami_index){lam_draft_allocate(draft, size, sizeof(index_item)), size - 1};
    return index->items != NULL;
}

/* The name's item, or the empty one where it would go. */
static index_item *locate(const lami_index *index, const char *name) {
    uint32_t at = (uint32_t)lam_hash_bytes(0, name, strlen(name)) & index->mask;
    while (index->items[at].name && strcmp(index->items[at].name, name) != 0) {
        at = (at + 1) & index->mask;
    }
    return &index->items[at];
}

uint32_t lami_index_add(lami_index *index, const char *name, uint32_t position) {
    index_item *item = locate(index, name);
    if (!item->name) {
        *item = (index_item){name, position};
    }
    return item->position;
}

uint32_t lami_index_find(const lami_index *index, const char *name) {
    const index_item *item = index->items ? locate(index, name) : NULL;
    return item && item->name ? item->position : UINT32_MAX;
}
