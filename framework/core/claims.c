/* One ledger of claims for the world. Turns only read it; what they ask is entered at the barrier.
 */
#include <lamina/core/claims.h>

#include <lamina/core/fact.h>
#include <lamina/core/resource.h>

#include <string.h>

#define LEDGER_KIND "ledger"
#define LEDGER_NAME "tokens"

enum {
    MOST_CLAIMS = 1 << 26
};

typedef struct claim {
    /* These three are the pool, and with the next two the order of the ledger. */
    lam_agent group;
    uint32_t team; /* 0 unless there is no group */
    lam_name name;
    lam_agent holder;
    uint32_t claimant;

    uint32_t capacity;
    float bid;
    uint32_t since;   /* the tick at which it was first made */
    uint32_t asked;   /* and last */
    uint32_t expires; /* 0 once released */
    uint32_t holders; /* in its pool */
    bool granted;
    bool refused; /* when last asked */
} claim;

static const lam_field claim_fields[] = {
    LAM_FIELD(claim, group, LAM_HANDLE),    LAM_FIELD(claim, team, LAM_UINT32),
    LAM_FIELD(claim, name, LAM_NAME),       LAM_FIELD(claim, holder, LAM_HANDLE),
    LAM_FIELD(claim, claimant, LAM_UINT32), LAM_FIELD(claim, capacity, LAM_UINT32),
    LAM_FIELD(claim, bid, LAM_FLOAT),       LAM_FIELD(claim, since, LAM_UINT32),
    LAM_FIELD(claim, asked, LAM_UINT32),    LAM_FIELD(claim, expires, LAM_UINT32),
    LAM_FIELD(claim, holders, LAM_UINT32),  LAM_FIELD(claim, granted, LAM_BOOL),
    LAM_FIELD(claim, refused, LAM_BOOL),
};
static const lam_table claim_table = LAM_TABLE(claim, claim_fields);

typedef struct ledger {
    lam_allocator allocator;
    claim *claims; /* with room for the new ones twice, to merge them in */
    uint32_t count;
    uint32_t sorted; /* those after these are new since the last barrier */
    uint32_t capacity;
} ledger;

typedef struct broker_plan {
    lam_broker broker;
    ledger *book;
    lam_fact limits;
    uint32_t lease; /* in ticks */
    uint32_t layer; /* tells the claimants of two layers apart */
} broker_plan;

/* What a turn leaves for the barrier. */
typedef struct entry {
    ledger *book;
    claim made;
} entry;

const lam_table *lam_token_limit_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_token_limit, name, LAM_NAME),
        LAM_FIELD(lam_token_limit, capacity, LAM_UINT32),
    };
    static const lam_table table = LAM_TABLE(lam_token_limit, fields);
    return &table;
}

/* ---- Order ---- */

static bool is_same_pool(const claim *first, const claim *second) {
    return lam_agent_equal(first->group, second->group) && first->team == second->team &&
           lam_name_equal(first->name, second->name);
}

static bool is_same_holder(const claim *first, const claim *second) {
    return is_same_pool(first, second) && lam_agent_equal(first->holder, second->holder);
}

static uint64_t pair(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

static bool comes_before(const claim *first, const claim *second) {
    const uint64_t keys[][2] = {
        {pair(first->group.index, first->group.generation),
         pair(second->group.index, second->group.generation)},
        {pair(first->team, first->name.id), pair(second->team, second->name.id)},
        {pair(first->holder.index, first->holder.generation),
         pair(second->holder.index, second->holder.generation)},
    };
    for (uint32_t i = 0; i < LAM_COUNT(keys); i++) {
        if (keys[i][0] != keys[i][1]) {
            return keys[i][0] < keys[i][1];
        }
    }
    return first->claimant < second->claimant;
}

/* The place of the first sorted claim that does not come before `key`. */
static uint32_t locate(const ledger *book, const claim *key) {
    uint32_t low = 0;
    for (uint32_t high = book->sorted; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (comes_before(&book->claims[middle], key)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Merges two runs that lie side by side, by way of room for the second. */
static void merge(claim *claims, uint32_t first, uint32_t second, claim *room) {
    memcpy(room, claims + first, second * sizeof *room);
    while (second > 0) {
        const bool from_first = first > 0 && comes_before(&room[second - 1], &claims[first - 1]);
        claims[first + second - 1] = from_first ? claims[first - 1] : room[second - 1];
        *(from_first ? &first : &second) -= 1;
    }
}

/* The C library's sort may allocate. */
static void sort(claim *claims, uint32_t count, claim *room) {
    if (count > 1) {
        sort(claims, count / 2, room);
        sort(claims + count / 2, count - count / 2, room);
        merge(claims, count / 2, count - count / 2, room);
    }
}

/* ---- Pools ---- */

/* A claim with its pool and holder filled in, and its capacity if a group has set one. */
static claim begin_claim(const lam_world *world, lam_fact limits, lam_agent agent, lam_name name,
                         uint32_t capacity) {
    claim made = {lam_agent_group(world, agent), 0, name, agent, .capacity = capacity};
    const lam_body *body = lam_agent_body(world, agent);
    made.team = body && lam_agent_is_null(made.group) ? body->team : 0;
    for (lam_agent above = made.group; !lam_agent_is_null(above);
         above = lam_agent_group(world, above)) {
        const lam_token_limit *listed = lam_fact_get(world, above, limits, lam_token_limit_table());
        const uint32_t count = listed ? lam_fact_inspect(world, above, limits).count : 0;
        for (uint32_t i = 0; i < count; i++) {
            if (lam_name_equal(listed[i].name, name)) {
                made.group = above;
                made.capacity = listed[i].capacity;
                return made;
            }
        }
    }
    return made;
}

/* How an agent stood in a pool at the last barrier. */
typedef struct standing {
    bool holds;
    uint32_t holders;
} standing;

static standing find_standing(const ledger *book, claim key) {
    standing found = {0};
    key.claimant = 0;
    const uint32_t first = locate(book, &key);
    for (uint32_t i = first > 0 ? first - 1 : 0; i <= first && i < book->sorted; i++) {
        found.holders =
            is_same_pool(&book->claims[i], &key) ? book->claims[i].holders : found.holders;
    }
    for (uint32_t i = first; i < book->sorted && is_same_holder(&book->claims[i], &key); i++) {
        found.holds |= book->claims[i].granted && book->claims[i].expires != 0;
    }
    return found;
}

static bool goes_first(const claim *first, const claim *second) {
    return first->bid != second->bid ? first->bid > second->bid : first->since < second->since;
}

/* Grants every claim of one holder, whose claims lie together. */
static void grant(claim *pool, uint32_t count, uint32_t chosen) {
    while (chosen > 0 && lam_agent_equal(pool[chosen - 1].holder, pool[chosen].holder)) {
        chosen--;
    }
    for (uint32_t i = chosen; i < count && lam_agent_equal(pool[i].holder, pool[chosen].holder);
         i++) {
        pool[i].granted = true;
    }
}

static void settle_pool(claim *pool, uint32_t count) {
    uint32_t holders = 0;
    const claim *counted = NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (pool[i].granted && !(counted && lam_agent_equal(counted->holder, pool[i].holder))) {
            counted = &pool[i];
            holders++;
            grant(pool, count, i);
        }
    }
    for (;; holders++) {
        uint32_t best = count;
        for (uint32_t i = 0; i < count; i++) {
            if (!pool[i].granted && holders < pool[i].capacity &&
                (best == count || goes_first(&pool[i], &pool[best]))) {
                best = i;
            }
        }
        if (best == count) {
            break;
        }
        grant(pool, count, best);
    }
    for (uint32_t i = 0; i < count; i++) {
        pool[i].holders = holders;
    }
}

/* Also brings its capacity up to date. */
static bool still_stands(const lam_world *world, lam_fact limits, claim *made) {
    if (made->expires < lam_world_tick(world) || !lam_agent_exists(world, made->holder)) {
        return false;
    }
    const claim now = begin_claim(world, limits, made->holder, made->name, made->capacity);
    made->capacity = now.capacity;
    return is_same_pool(&now, made);
}

void lam_claims_settle(lam_world *world, void *user) {
    (void)user;
    ledger *book = lam_resource_find(world, LEDGER_KIND, LEDGER_NAME);
    if (!book || book->count == 0) {
        return;
    }
    claim *claims = book->claims;
    sort(claims + book->sorted, book->count - book->sorted, claims + book->count);
    merge(claims, book->sorted, book->count - book->sorted, claims + book->count);

    const lam_fact limits = lam_fact_find(world, LAM_TOKEN_LIMITS);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < book->count; i++) {
        if (still_stands(world, limits, &claims[i])) {
            claims[kept++] = claims[i];
        }
    }
    book->count = book->sorted = kept;
    for (uint32_t first = 0, end = 0; first < kept; first = end) {
        while (end < kept && is_same_pool(&claims[first], &claims[end])) {
            end++;
        }
        settle_pool(claims + first, end - first);
    }
}

/* ---- At the barrier ---- */

static claim *find_claim(const ledger *book, const claim *key) {
    const uint32_t place = locate(book, key);
    if (place < book->sorted && !comes_before(key, &book->claims[place])) {
        return &book->claims[place];
    }
    /* An agent's calls are made together, so its own new claims are the last. */
    for (uint32_t i = book->count;
         i-- > book->sorted && lam_agent_equal(book->claims[i].holder, key->holder);) {
        if (is_same_pool(&book->claims[i], key) && book->claims[i].claimant == key->claimant) {
            return &book->claims[i];
        }
    }
    return NULL;
}

static bool make_room(ledger *book, uint32_t count, uint32_t sorted) {
    return lam_reserve(&book->allocator, &book->claims, &book->capacity, 2 * (size_t)count - sorted,
                       sizeof(claim));
}

static void enter_claim(lam_world *world, lam_agent agent, const void *data) {
    (void)agent;
    const entry *asked = data;
    ledger *book = asked->book;
    claim *found = find_claim(book, &asked->made);
    if (found) {
        const uint32_t since = found->since;
        *found = asked->made;
        found->since = since;
    } else if (book->count < MOST_CLAIMS && make_room(book, book->count + 1, book->sorted)) {
        book->claims[book->count++] = asked->made;
    } else {
        lam_world_report(world, LAM_NO_MEMORY, "out of memory: a claim to a token was lost");
    }
}

/* A task that gives up at once on being refused keeps its place in the queue until its lease ends.
 * Otherwise a token would go to whoever asked next, whatever the bids. */
static void enter_release(lam_world *world, lam_agent agent, const void *data) {
    (void)agent;
    const entry *asked = data;
    claim *found = find_claim(asked->book, &asked->made);
    if (found && !(found->refused && found->asked == lam_world_tick(world))) {
        found->expires = 0;
    }
}

/* ---- In a turn ---- */

static entry make_entry(const broker_plan *plan, const lam_self *self, const lam_token *token) {
    entry asked = {plan->book, begin_claim(self->world, plan->limits, self->agent, token->name,
                                           token->capacity)};
    asked.made.claimant = token->claimant ^ plan->layer;
    return asked;
}

static lam_claim claim_token(void *user, lam_turn *turn, const lam_token *token) {
    const broker_plan *plan = user;
    lam_self *self = lam_turn_self(turn);
    entry asked = make_entry(plan, self, token);
    claim *made = &asked.made;
    const standing found = find_standing(plan->book, *made);
    made->bid = isnan(token->bid) ? 0 : token->bid;
    made->since = made->asked = self->tick;
    made->expires = self->tick + plan->lease;
    made->holders = found.holders;
    made->granted = found.holds;
    made->refused = !found.holds && found.holders >= made->capacity;
    lam_self_defer(self, enter_claim, &asked, sizeof asked);
    if (made->granted || made->refused) {
        return made->granted ? LAM_CLAIM_GRANTED : LAM_CLAIM_REFUSED;
    }
    /* The answer comes at the barrier, so a slow layer need not wait a whole interval for it. */
    lam_self_sleep(self, 0);
    return LAM_CLAIM_PENDING;
}

static void release_token(void *user, lam_turn *turn, const lam_token *token) {
    lam_self *self = lam_turn_self(turn);
    const entry asked = make_entry(user, self, token);
    lam_self_defer(self, enter_release, &asked, sizeof asked);
}

const lam_broker *lam_claims_bind(lam_builder *builder, const char *layer) {
    const lam_world *world = lam_builder_world(builder);
    ledger *book = lam_resource_find(world, LEDGER_KIND, LEDGER_NAME);
    if (!book) {
        lam_builder_fail(builder, LAM_INVALID,
                         "the layer's `attach` must call lam_claims_attach()");
    }
    broker_plan *plan = lam_builder_allocate(builder, 1, sizeof *plan);
    if (!plan) {
        return NULL;
    }
    *plan = (broker_plan){
        {claim_token, release_token, plan},
        book,
        lam_builder_watch(builder, LAM_TOKEN_LIMITS),
        2 * lam_world_ticks_in(world, lam_builder_longest_interval(builder)),
        lam_name_of(layer).id,
    };
    return &plan->broker;
}

/* ---- The ledger as a resource ---- */

static void transfer(void *data, lam_archive *archive) {
    ledger *book = data;
    const uint32_t count = lam_archive_count(archive, book->count, MOST_CLAIMS);
    const uint64_t sorted = lam_archive_number(archive, book->sorted);
    if (lam_archive_is_loading(archive)) {
        book->count = book->sorted = 0;
        if (sorted > count) {
            lam_archive_fail(archive, LAM_BAD_DATA, "the claims to tokens are damaged");
        } else if (count > 0 && !make_room(book, count, (uint32_t)sorted)) {
            lam_archive_fail(archive, LAM_NO_MEMORY, "out of memory for the claims to tokens");
        } else {
            book->count = count;
            book->sorted = (uint32_t)sorted;
        }
    }
    lam_archive_values(archive, &claim_table, book->claims, book->count);
}

static void destroy(void *data) {
    ledger *book = data;
    const lam_allocator allocator = book->allocator;
    lam_release(&allocator, book->claims, book->capacity, sizeof(claim));
    lam_release(&allocator, book, 1, sizeof *book);
}

lam_status lam_claims_attach(lam_world *world) {
    if (lam_resource_find(world, LEDGER_KIND, LEDGER_NAME)) {
        return LAM_OK;
    }
    ledger *book = lam_allocate(lam_world_allocator(world), 1, sizeof *book);
    if (!book) {
        return lam_world_report(world, LAM_NO_MEMORY, "out of memory for the ledger of tokens");
    }
    book->allocator = *lam_world_allocator(world);
    const lam_status status = lam_resource_add(
        world, &(lam_resource_def){LEDGER_KIND, LEDGER_NAME, book, transfer, .destroy = destroy});
    if (status != LAM_OK) {
        destroy(book);
    }
    return status;
}

static standing look_up(const lam_world *world, lam_agent agent, const char *token) {
    const ledger *book = lam_resource_find(world, LEDGER_KIND, LEDGER_NAME);
    if (!book || !lam_agent_exists(world, agent)) {
        return (standing){0};
    }
    const lam_fact limits = lam_fact_find(world, LAM_TOKEN_LIMITS);
    return find_standing(book, begin_claim(world, limits, agent, lam_name_of(token), 0));
}

bool lam_agent_holds_token(const lam_world *world, lam_agent agent, const char *token) {
    return look_up(world, agent, token).holds;
}

uint32_t lam_agent_token_holders(const lam_world *world, lam_agent agent, const char *token) {
    return look_up(world, agent, token).holders;
}
