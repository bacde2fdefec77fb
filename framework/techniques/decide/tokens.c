#include <lamina/techniques/decide/tokens.h>

#include <math.h>
#include <string.h>

enum {
    USUAL_CLAIMS = 256
};

typedef struct pool_claim {
    uint64_t holder;
    lam_name token;
    uint32_t claimant;
    float bid;
    bool held;
    /* A holder may have several claims to a token, and has one place. Its oldest claim stands for
     * it, and carries its `bid` and `held`. */
    bool leads;
} pool_claim;

static const lam_field claim_fields[] = {
    LAM_FIELD(pool_claim, holder, LAM_UINT64),   LAM_FIELD(pool_claim, token, LAM_NAME),
    LAM_FIELD(pool_claim, claimant, LAM_UINT32), LAM_FIELD(pool_claim, bid, LAM_FLOAT),
    LAM_FIELD(pool_claim, held, LAM_BOOL),       LAM_FIELD(pool_claim, leads, LAM_BOOL),
};
static const lam_table claim_table = LAM_TABLE(pool_claim, claim_fields);

struct lam_tokens {
    lam_allocator allocator;
    lam_broker broker;
    pool_claim *claims; /* oldest first */
    uint32_t count;
    uint32_t capacity;
};

static bool is_by(const pool_claim *claim, lam_name token, uint64_t holder) {
    return claim->holder == holder && lam_name_equal(claim->token, token);
}

/* The holder's oldest claim from `first` on, or `count`. A NULL claimant matches any. */
static uint32_t find(const lam_tokens *pool, uint32_t first, lam_name token, uint64_t holder,
                     const uint32_t *claimant) {
    uint32_t at = first;
    while (at < pool->count && !(is_by(&pool->claims[at], token, holder) &&
                                 (!claimant || pool->claims[at].claimant == *claimant))) {
        at++;
    }
    return at;
}

/* How many hold the token, or have a better right to it. */
static uint32_t count_ahead(const lam_tokens *pool, const pool_claim *own) {
    uint32_t ahead = 0;
    for (const pool_claim *other = pool->claims; other != pool->claims + pool->count; other++) {
        ahead += other->leads && lam_name_equal(other->token, own->token) &&
                 (other->held || other->bid > own->bid || (other->bid == own->bid && other < own));
    }
    return ahead;
}

static lam_claim claim(void *user, lam_turn *turn, const lam_token *token) {
    lam_tokens *pool = user;
    if (!isfinite(token->bid)) {
        lam_turn_fail(turn, "a bid for a token is %s", isnan(token->bid) ? "NaN" : "infinite");
        return LAM_CLAIM_REFUSED;
    }
    const uint32_t leader = find(pool, 0, token->name, turn->holder, NULL);
    if (find(pool, leader, token->name, turn->holder, &token->claimant) == pool->count) {
        if (pool->count == pool->capacity) {
            lam_turn_fail(turn, "the pool of tokens is full at %u claims; raise its `claims`",
                          pool->capacity);
            return LAM_CLAIM_REFUSED;
        }
        pool->claims[pool->count] = (pool_claim){turn->holder, token->name, token->claimant,
                                                 .leads = leader == pool->count};
        pool->count++;
    }
    pool_claim *own = &pool->claims[leader];
    own->bid = token->bid;
    own->held = own->held || count_ahead(pool, own) < token->capacity;
    return own->held ? LAM_CLAIM_GRANTED : LAM_CLAIM_REFUSED;
}

static void release(void *user, lam_turn *turn, const lam_token *token) {
    lam_tokens *pool = user;
    uint32_t gone = find(pool, 0, token->name, turn->holder, &token->claimant);
    if (gone == pool->count) {
        return;
    }
    const uint32_t heir = find(pool, gone + 1, token->name, turn->holder, NULL);
    if (pool->claims[gone].leads && heir < pool->count) {
        pool->claims[gone].claimant = pool->claims[heir].claimant;
        gone = heir;
    }
    pool->count--;
    memmove(&pool->claims[gone], &pool->claims[gone + 1],
            (pool->count - gone) * sizeof *pool->claims);
}

lam_tokens *lam_tokens_create(const lam_tokens_def *def, lam_error *error) {
    const lam_tokens_def given = def ? *def : (lam_tokens_def){0};
    if (given.claims > LAM_MAX_CLAIMS) {
        lam_error_set(error, LAM_LIMIT, "a pool of tokens has at most %d `claims`, not %u",
                      LAM_MAX_CLAIMS, given.claims);
        return NULL;
    }
    const uint32_t capacity = given.claims > 0 ? given.claims : USUAL_CLAIMS;
    lam_tokens *pool = lam_allocate(&given.allocator, 1, sizeof *pool);
    pool_claim *claims = pool ? lam_allocate(&given.allocator, capacity, sizeof *claims) : NULL;
    if (!claims) {
        lam_release(&given.allocator, pool, 1, sizeof *pool);
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a pool of tokens");
        return NULL;
    }
    *pool = (lam_tokens){given.allocator, {claim, release, pool}, claims, 0, capacity};
    return pool;
}

void lam_tokens_destroy(lam_tokens *pool) {
    if (pool) {
        const lam_allocator allocator = pool->allocator;
        lam_release(&allocator, pool->claims, pool->capacity, sizeof *pool->claims);
        lam_release(&allocator, pool, 1, sizeof *pool);
    }
}

const lam_broker *lam_tokens_broker(lam_tokens *pool) {
    return &pool->broker;
}

bool lam_tokens_is_held(const lam_tokens *pool, lam_name token, uint64_t holder) {
    const uint32_t leader = find(pool, 0, token, holder, NULL);
    return leader < pool->count && pool->claims[leader].held;
}

uint32_t lam_tokens_holders(const lam_tokens *pool, lam_name token) {
    uint32_t holders = 0;
    for (uint32_t i = 0; i < pool->count; i++) {
        holders += pool->claims[i].held && lam_name_equal(pool->claims[i].token, token);
    }
    return holders;
}

void lam_tokens_forget(lam_tokens *pool, uint64_t holder) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pool->count; i++) {
        if (pool->claims[i].holder != holder) {
            pool->claims[kept++] = pool->claims[i];
        }
    }
    pool->count = kept;
}

void lam_tokens_transfer(lam_tokens *pool, lam_archive *archive) {
    pool->count = lam_archive_count(archive, pool->count, pool->capacity);
    if (lam_archive_is_loading(archive)) {
        memset(pool->claims, 0, pool->count * sizeof *pool->claims);
    }
    lam_archive_values(archive, &claim_table, pool->claims, pool->count);
    if (lam_archive_is_loading(archive) && !lam_archive_is_ok(archive)) {
        pool->count = 0;
    }
}
