#include "bazaar.h"

#include <lamina/core/fact.h>
#include <lamina/core/resource.h>
#include <lamina/core/self.h>
#include <lamina/core/standard.h>

typedef struct till {
    uint64_t takings;
    const lam_allocator *allocator;
} till;

typedef struct plan {
    lam_topic topics[3];
    lam_own_slot wealth;
    lam_fact wealth_of_others;
    lam_slot guild_wealth;
    lam_state_slot ticket;
    lam_subscription gossip;
    lam_source source;
    lam_tags buyers;
    const till *takings;
} plan;

static const char *const topic_names[] = {"offer", "price", "gossip"};
static const float side = 64;

static void declare_common(lam_builder *builder, const char *wealth, int32_t priority) {
    plan *made = lam_builder_plan(builder);
    for (uint32_t i = 0; i < LAM_COUNT(topic_names); i++) {
        made->topics[i] = lam_builder_topic(builder, topic_names[i]);
    }
    lam_builder_subscribe(builder, made->topics[0]);
    lam_builder_subscribe(builder, made->topics[1]);
    made->gossip = lam_builder_subscription(builder, made->topics[2], "gossip");
    made->wealth = lam_builder_fact(builder, wealth, lam_type_table(LAM_UINT64), 1);
    made->wealth_of_others = lam_builder_watch(builder, wealth);
    made->ticket = lam_builder_state(builder, "ticket", lam_type_table(LAM_UINT64), 1);
    made->source = lam_builder_source(builder, LAM_SIGNAL_VELOCITY, wealth, priority);
    made->buyers = lam_builder_tags(builder, "buyer");
    made->takings = lam_builder_resource(builder, "till", "main");
}

static void declare_haggling(lam_builder *builder, const void *def) {
    declare_common(builder, "coins", 1);
    if (def) {
        lam_builder_serial(builder);
    }
}

static void declare_walking(lam_builder *builder, const void *def) {
    (void)def;
    declare_common(builder, "goods", 2);
}

static void bind(lam_builder *builder, const void *def) {
    (void)def;
    plan *made = lam_builder_plan(builder);
    made->guild_wealth = lam_builder_bind(builder, "group.coins", lam_type_table(LAM_UINT64));
}

typedef struct look {
    const lam_self *self;
    uint64_t seen;
    lam_agent last;
} look;

static bool look_at(void *context, const lam_spatial_item *item, lam_vec2 offset) {
    (void)offset;
    look *around = context;
    const plan *made = around->self->plan;
    around->last = lam_world_roster(around->self->world).agents[item->id];
    const uint64_t *wealth = lam_fact_get(around->self->world, around->last, made->wealth_of_others,
                                          lam_type_table(LAM_UINT64));
    around->seen = lam_hash_uint64(around->seen, wealth ? *wealth : 0);
    return true;
}

static void pay(lam_world *world, lam_agent agent, const void *data) {
    till *takings = lam_resource_find(world, "till", "main");
    takings->takings = lam_hash_uint64(takings->takings + agent.index, *(const uint64_t *)data);
}

static void post_something(lam_self *self, lam_agent other, const uint64_t *wealth) {
    const plan *made = self->plan;
    const lam_address addresses[] = {lam_to_agent(other), lam_to_area(self->body->position, 4),
                                     lam_to_group(lam_agent_group(self->world, self->agent)),
                                     lam_to_game()};
    lam_post post = {made->topics[lam_random_below(self->random, 3)], .payload = wealth,
                     .size = sizeof *wealth};
    post.to = addresses[lam_random_below(self->random, LAM_COUNT(addresses))];
    post.delay = (float)lam_random_below(self->random, 3) * 0.1f;
    post.period = lam_random_chance(self->random, 0.1f) ? 0.05f : 0;
    post.times = 4;
    post.priority = (int32_t)lam_random_below(self->random, 3);
    post.receipt = lam_random_chance(self->random, 0.3f);
    *(uint64_t *)lam_self_state(self, made->ticket) = lam_self_post(self, &post).id;
}

static void do_something_rare(lam_self *self, lam_agent other, uint32_t choice) {
    const lam_world *world = self->world;
    if (!lam_agent_body(world, self->agent)) {
        return;
    }
    if (choice < 2) {
        lam_self_spawn(self, lam_agent_archetype(world, self->agent), self->body);
    } else if (choice < 4) {
        lam_self_remove(self, other);
    } else if (choice < 8) {
        lam_self_join(self, self->agent, lam_agent_group(world, other));
    } else if (choice == 8 && lam_random_chance(self->random, 0.2f)) {
        lam_self_fail(self, "bankrupt");
    } else if (choice < 16) {
        lam_self_sleep(self, 0.3f);
    }
}

static void trade(lam_self *self) {
    const plan *made = self->plan;
    uint64_t *wealth = lam_self_edit(self, made->wealth);
    for (lam_message message; lam_self_receive(self, &message);) {
        *wealth = lam_hash_uint64(*wealth + message.ticket.id, *(const uint64_t *)message.payload);
        self->cause = message.cause;
    }
    look around = {self, *wealth + made->takings->takings, self->agent};
    lam_spatial_query(lam_world_index(self->world),
                      &(lam_spatial_filter){self->body->position, 3, made->buyers}, look_at,
                      &around);
    *wealth = around.seen + *(const uint64_t *)lam_self_fact(self, made->guild_wealth);
    lam_self_explain(self, made->wealth);

    const uint32_t choice = lam_random_below(self->random, 1000);
    if (choice < 100) {
        do_something_rare(self, around.last, choice);
    } else if (choice < 200) {
        post_something(self, around.last, wealth);
    } else if (choice < 230) {
        lam_self_cancel(self, (lam_ticket){*(uint64_t *)lam_self_state(self, made->ticket)});
    } else if (choice < 260) {
        lam_self_listen(self, made->gossip, *wealth % 2 == 0);
    } else if (choice < 280) {
        lam_self_inhibit(self, made->source, 0.1f);
    } else if (choice < 300) {
        lam_self_defer(self, pay, wealth, sizeof *wealth);
    } else if (choice < 700) {
        const lam_vec2 velocity =
            lam_vec2_scale(lam_vec2_from_angle((float)(*wealth % 628) / 100), 20);
        lam_self_write(self, made->source,
                       &(lam_write){LAM_PAYLOAD(velocity), .hold = (float)(choice % 2) * 0.1f});
    }
}

static void update(lam_self *self) {
    while (lam_self_next(self)) {
        trade(self);
    }
}

static void settle_up(lam_self *self) {
    const plan *made = self->plan;
    lam_self_defer(self, pay, lam_self_edit(self, made->wealth), sizeof(uint64_t));
}

static const lam_layer_def haggling = {"haggling", sizeof(plan), declare_haggling, bind,
                                       update,     settle_up,    settle_up};
static const lam_layer_def walking = {"walking", sizeof(plan), declare_walking, bind, update};

static void transfer_till(void *data, lam_archive *archive) {
    till *takings = data;
    takings->takings = lam_archive_number(archive, takings->takings);
}

static void destroy_till(void *data) {
    till *takings = data;
    lam_release(takings->allocator, takings, 1, sizeof *takings);
}

static bool add_till(lam_world *world) {
    till *takings = lam_allocate(lam_world_allocator(world), 1, sizeof *takings);
    if (!takings) {
        lam_world_report(world, LAM_NO_MEMORY, "out of memory for the till");
        return false;
    }
    takings->allocator = lam_world_allocator(world);
    if (lam_resource_add(world, &(lam_resource_def){"till", "main", takings, transfer_till,
                                                    .destroy = destroy_till}) != LAM_OK) {
        destroy_till(takings);
        return false;
    }
    return true;
}

static bool declare_all(lam_world *world, bool reversed) {
    const lam_merge merges[] = {LAM_MERGE_NEVER, LAM_MERGE_NEWEST, LAM_MERGE_DUPLICATES};
    const lam_archetype_def archetypes[] = {
        {"buyer", "buyer", .layers = {{"haggling"}, {"walking", NULL, 0.05f}}},
        {"seller", "seller", .layers = {{"haggling", "serial", 0.05f}, {"walking"}}},
        {"guild", .layers = {{"haggling"}}},
    };
    bool made = add_till(world) && lam_world_tags(world, reversed ? "seller" : "buyer") != 0;
    for (uint32_t i = 0; made && i < 3; i++) {
        const uint32_t at = reversed ? 2 - i : i;
        made = lam_topic_declare(
                   world, &(lam_topic_def){topic_names[at], lam_type_table(LAM_UINT64), merges[at]})
                   .id != 0;
    }
    /* Archetypes keep their order, which is the order of agents. */
    for (uint32_t i = 0; made && i < LAM_COUNT(archetypes); i++) {
        made = lam_archetype_create(world, &archetypes[i]).id != 0;
    }
    return made;
}

lam_world *bazaar_create(lam_world_def def, bool reversed, lam_error *error) {
    def.layers = (lam_layers){{&haggling, &walking}};
    def.plane.wrap = (lam_vec2){side, side};
    lam_world *world = lam_world_create(&def, error);
    if (world && !declare_all(world, reversed)) {
        lam_error_set(error, lam_world_error(world)->status, "%s", lam_world_error(world)->message);
        lam_world_destroy(world);
        return NULL;
    }
    return world;
}

void bazaar_populate(lam_world *world, uint32_t count) {
    lam_random random = lam_random_make(count, 0);
    const lam_archetype guild_kind = lam_archetype_find(world, "guild");
    const lam_agent league = lam_agent_spawn(world, guild_kind, NULL);
    lam_agent guild = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (i % 10 == 0) {
            guild = lam_agent_spawn(world, guild_kind, NULL);
            lam_agent_join(world, guild, i % 40 == 0 ? league : (lam_agent){0});
        }
        lam_body body = {.radius = 0.5f};
        body.position.x = lam_random_range(&random, 0, side);
        body.position.y = lam_random_range(&random, 0, side);
        const lam_archetype kind = lam_archetype_find(world, i % 4 == 0 ? "seller" : "buyer");
        lam_agent_join(world, lam_agent_spawn(world, kind, &body), guild);
    }
}

lam_status bazaar_play(lam_world *world, uint32_t ticks) {
    lam_status first = LAM_OK;
    for (uint32_t i = 0; i < ticks; i++) {
        const lam_status status = lam_world_step(world);
        first = first == LAM_OK && status != LAM_FAILED ? status : first;
        for (lam_agent agent = {0}; lam_world_next_agent(world, &agent);) {
            const lam_body *body = lam_agent_body(world, agent);
            if (body) {
                lam_body moved = *body;
                moved.position =
                    lam_vec2_advance(body->position, lam_agent_drive(world, agent).velocity,
                                     lam_world_tick_seconds(world));
                lam_agent_set_body(world, agent, &moved);
            }
        }
        const uint64_t tick = lam_world_tick(world);
        lam_bus_post(world,
                     &(lam_post){lam_topic_find(world, topic_names[tick % 3]),
                                 tick % 7 == 0 ? lam_to_all() : lam_to_game(), LAM_PAYLOAD(tick)});
        for (lam_message message;
             lam_bus_next(world, lam_topic_find(world, topic_names[tick % 3]), &message);) {
            pay(world, message.sender, message.payload);
        }
    }
    return first;
}

uint64_t bazaar_digest(const lam_world *world) {
    const till *takings = lam_resource_find(world, "till", "main");
    uint64_t digest = takings->takings;
    for (lam_agent agent = {0}; lam_world_next_agent(world, &agent);) {
        const uint64_t *coins =
            lam_fact_get(world, agent, lam_fact_find(world, "coins"), lam_type_table(LAM_UINT64));
        digest = lam_hash_uint64(digest, *coins);
    }
    return digest;
}
