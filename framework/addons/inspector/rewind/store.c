/* The store of checkpoints and inputs. */
#include <lamina/addons/inspector/rewind.h>

#include <string.h>

enum {
    DEFAULT_INTERVAL = 60,
    DEFAULT_BYTES = 64 << 20,
};

/* The ticks from one multiple of the interval, or one change, to the next. */
typedef struct stretch {
    uint32_t start;
    uint8_t *state; /* after tick `start`; NULL if it was thinned out or passed over */
    size_t state_size;
    bool is_change; /* the ticks before do not lead to its state */
    /* For each tick: whether its input is new, then if so its size and bytes; then its hash. */
    lam_writer ticks;
} stretch;

struct lam_rewind {
    lam_rewind_def def;
    stretch *stretches; /* the first has a state. With none, there is no past */
    uint32_t count, capacity;
    uint32_t now, last;
    uint32_t current; /* the stretch of the next tick */
    size_t at;        /* that tick's place in it */
    lam_writer input; /* of the tick before, if `at` is above 0 */
    size_t state_bytes, tick_bytes;
    bool strayed;
    bool changed;    /* since the last tick, and no checkpoint has that yet */
    bool is_calling; /* `step` or `load` */
};

/* ---- Staying within the bound ---- */

static size_t bytes_held(const lam_rewind *self) {
    return sizeof *self + self->capacity * sizeof(stretch) + self->input.capacity +
           self->state_bytes + self->tick_bytes;
}

static void drop_state(lam_rewind *self, stretch *part) {
    lam_release(&self->def.allocator, part->state, part->state_size, 1);
    self->state_bytes -= part->state_size;
    part->state = NULL;
    part->state_size = 0;
}

static void drop_stretches(lam_rewind *self, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        drop_state(self, &self->stretches[i]);
        self->tick_bytes -= self->stretches[i].ticks.capacity;
        lam_writer_release(&self->stretches[i].ticks);
    }
    if (end < self->count) {
        memmove(self->stretches + first, self->stretches + end,
                (self->count - end) * sizeof(stretch));
    }
    self->count -= end - first;
}

static void forget_all(lam_rewind *self) {
    drop_stretches(self, 0, self->count);
    lam_release(&self->def.allocator, self->stretches, self->capacity, sizeof(stretch));
    lam_writer_release(&self->input);
    *self = (lam_rewind){self->def, .now = self->now, .last = self->now,
                         .input = {self->def.allocator}};
}

/* The first checkpoint after that stretch's start, or the count. */
static uint32_t next_checkpoint(const lam_rewind *self, uint32_t index) {
    do {
        index++;
    } while (index < self->count && !self->stretches[index].state);
    return index;
}

/* The checkpoint whose loss leaves the least gap for its distance from the present; 0 if there is
 * none to spare. Gaps thus grow in step with that distance. */
static uint32_t least_missed(const lam_rewind *self) {
    uint32_t best = 0;
    double least = 0;
    for (uint32_t before = 0, i = next_checkpoint(self, 0); i < self->count;) {
        const uint32_t after = next_checkpoint(self, i);
        const double end = after < self->count ? self->stretches[after].start
                                               : (double)self->last + self->def.interval;
        const uint32_t tick = self->stretches[i].start;
        const double distance = tick > self->now ? tick - self->now : self->now - tick;
        const double loss = (end - self->stretches[before].start) / (distance + 1);
        if (!self->stretches[i].is_change && (best == 0 || loss < least)) {
            best = i;
            least = loss;
        }
        before = i;
        i = after;
    }
    return best;
}

static void trim(lam_rewind *self) {
    while (self->count > 0 && bytes_held(self) > self->def.most_bytes) {
        const uint32_t second = next_checkpoint(self, 0);
        const bool may_forget = second <= self->current && self->now == self->last;
        /* Inputs get half at most, or they would in time crowd out every checkpoint. */
        const bool is_crowded = bytes_held(self) - self->state_bytes > self->def.most_bytes / 2;
        const uint32_t spare = least_missed(self);
        if (may_forget &&
            (is_crowded || spare == 0 || next_checkpoint(self, second) == self->count)) {
            drop_stretches(self, 0, second);
            self->current -= second;
        } else if (spare > 0) {
            drop_state(self, &self->stretches[spare]);
        } else {
            forget_all(self);
        }
    }
}

/* ---- Checkpoints ---- */

static lam_status load(lam_rewind *self, const stretch *part, lam_error *error) {
    self->is_calling = true;
    const lam_status status = self->def.load(self->def.user, part->state, part->state_size, error);
    self->is_calling = false;
    self->strayed = status != LAM_OK;
    return status;
}

/* Moves on to the stretch that starts now, and gives it a state if it lacks one. */
static lam_status begin_stretch(lam_rewind *self, lam_error *error) {
    self->current += self->count > 0 && self->stretches[self->current].start != self->now;
    self->at = 0;
    if (self->current == self->count) {
        if (!lam_reserve(&self->def.allocator, &self->stretches, &self->capacity, self->count + 1,
                         sizeof(stretch))) {
            forget_all(self);
            return LAM_OK;
        }
        self->stretches[self->count++] = (stretch){self->now, .ticks = {self->def.allocator}};
    }
    stretch *part = &self->stretches[self->current];
    if (self->changed) {
        drop_state(self, part);
        part->is_change = true;
        self->changed = false;
    } else if (part->is_change) {
        return load(self, part, error);
    }
    lam_writer state = {self->def.allocator};
    const lam_status status = part->state ? LAM_OK : self->def.save(self->def.user, &state, error);
    if (status == LAM_OK && state.size > 0 && !state.failed) {
        part->state = lam_allocate(&self->def.allocator, state.size, 1);
        if (part->state) {
            memcpy(part->state, state.bytes, state.size);
            part->state_size = state.size;
            self->state_bytes += state.size;
        }
    }
    const bool lacked_memory = state.failed;
    lam_writer_release(&state);
    if (!self->stretches[0].state || (part->is_change && !part->state)) {
        forget_all(self);
    }
    return lacked_memory ? LAM_OK : status;
}

lam_rewind *lam_rewind_create(const lam_rewind_def *def, lam_error *error) {
    if (!def || !def->save || !def->load || !def->step) {
        lam_error_set(error, LAM_INVALID, "rewinding needs the callbacks save, load and step");
        return NULL;
    }
    lam_rewind *self = lam_allocate(&def->allocator, 1, sizeof *self);
    if (!self) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for rewinding");
        return NULL;
    }
    *self = (lam_rewind){*def, .now = def->tick, .last = def->tick, .input = {def->allocator}};
    self->def.interval = def->interval ? def->interval : DEFAULT_INTERVAL;
    self->def.most_bytes = def->most_bytes ? def->most_bytes : DEFAULT_BYTES;
    lam_error ignored;
    if (begin_stretch(self, error ? error : &ignored) != LAM_OK) {
        lam_rewind_destroy(self);
        return NULL;
    }
    trim(self);
    return self;
}

void lam_rewind_destroy(lam_rewind *rewind) {
    if (rewind) {
        const lam_allocator allocator = rewind->def.allocator;
        forget_all(rewind);
        lam_release(&allocator, rewind, 1, sizeof *rewind);
    }
}

/* ---- Ticks ---- */

static lam_status step(lam_rewind *self, const void *input, size_t size, lam_error *error) {
    self->is_calling = true;
    const lam_status status = self->def.step(self->def.user, input, size, error);
    self->is_calling = false;
    self->strayed = self->strayed || status != LAM_OK;
    return status;
}

static void hold_input(lam_rewind *self, const void *input, size_t size) {
    self->input.size = 0;
    lam_write_bytes(&self->input, input, size);
}

static void keep_tick(lam_rewind *self, const void *input, size_t size) {
    lam_writer *ticks = &self->stretches[self->current].ticks;
    const bool is_new = self->at == 0 || size != self->input.size ||
                        (size > 0 && memcmp(input, self->input.bytes, size) != 0);
    self->tick_bytes -= ticks->capacity;
    lam_write_uint8(ticks, is_new);
    if (is_new) {
        hold_input(self, input, size);
        lam_write_uint32(ticks, (uint32_t)size);
        lam_write_bytes(ticks, input, size);
    }
    if (self->def.hash) {
        lam_write_uint64(ticks, self->def.hash(self->def.user));
    }
    self->tick_bytes += ticks->capacity;
    self->at = ticks->size;
    if (ticks->failed || self->input.failed) {
        forget_all(self);
    }
}

static lam_status end_tick(lam_rewind *self, lam_error *error) {
    const bool is_due =
        self->changed || self->now % self->def.interval == 0 ||
        (self->current + 1 < self->count && self->stretches[self->current + 1].start == self->now);
    const lam_status status = is_due ? begin_stretch(self, error) : LAM_OK;
    trim(self);
    return status;
}

/* However many changes lie between two ticks, they share a checkpoint. */
static lam_status keep_changes(lam_rewind *self, lam_error *error) {
    return self->changed ? end_tick(self, error) : LAM_OK;
}

static lam_status repeat_tick(lam_rewind *self, lam_error *error) {
    const lam_writer *ticks = &self->stretches[self->current].ticks;
    lam_reader reader = {ticks->bytes, ticks->size, self->at};
    if (lam_read_uint8(&reader)) {
        /* The copy has held this input before, so it need not grow. */
        const uint32_t size = lam_read_uint32(&reader);
        hold_input(self, lam_read_bytes(&reader, size), size);
    }
    const uint64_t recorded = self->def.hash ? lam_read_uint64(&reader) : 0;
    const lam_status status = step(self, self->input.bytes, self->input.size, error);
    if (status != LAM_OK) {
        return status;
    }
    self->at = reader.at;
    self->now++;
    const uint64_t hash = self->def.hash ? self->def.hash(self->def.user) : 0;
    if (hash == recorded) {
        return end_tick(self, error);
    }
    self->at -= sizeof hash;
    lam_rewind_branch(self);
    lam_write_uint64(&self->stretches[self->current].ticks, hash);
    self->at += sizeof hash;
    const lam_status ended = end_tick(self, error);
    return ended != LAM_OK ? ended
                           : lam_error_set(error, LAM_SUSPECT,
                                           "tick %u did not repeat: some state is not saved, or "
                                           "some input not recorded",
                                           self->now);
}

lam_status lam_rewind_tick(lam_rewind *rewind, const void *input, size_t size, lam_error *error) {
    lam_error ignored;
    error = error ? error : &ignored;
    if ((size > 0 && !input) || size != (uint32_t)size) {
        return lam_error_set(error, LAM_INVALID, "a tick's input is NULL, or 4 GiB or more");
    }
    if (rewind->now < rewind->last) {
        return repeat_tick(rewind, error);
    }
    lam_status status = keep_changes(rewind, error);
    status = status == LAM_OK ? step(rewind, input, size, error) : status;
    if (status != LAM_OK) {
        return status;
    }
    rewind->last = ++rewind->now;
    if (rewind->count > 0) {
        keep_tick(rewind, input, size);
    }
    return end_tick(rewind, error);
}

lam_status lam_rewind_seek(lam_rewind *rewind, uint32_t tick, lam_error *error) {
    lam_error ignored;
    error = error ? error : &ignored;
    lam_status status = keep_changes(rewind, error);
    if (status != LAM_OK) {
        return status;
    }
    const lam_timeline_span span = lam_rewind_span(rewind);
    if (tick < span.first || tick > span.last) {
        return lam_error_set(error, LAM_INVALID, "tick %u is not among those kept, %u to %u", tick,
                             span.first, span.last);
    }
    if (rewind->count == 0) {
        return LAM_OK;
    }
    uint32_t index = rewind->count - 1;
    while (!rewind->stretches[index].state || rewind->stretches[index].start > tick) {
        index--;
    }
    const stretch *part = &rewind->stretches[index];
    if (rewind->strayed || tick < rewind->now || part->start > rewind->now) {
        status = load(rewind, part, error);
        if (status != LAM_OK) {
            return status;
        }
        rewind->now = part->start;
        rewind->current = index;
        rewind->at = 0;
    }
    while (status == LAM_OK && rewind->now < tick && rewind->now < rewind->last) {
        status = repeat_tick(rewind, error);
        if (rewind->def.interrupts && rewind->def.interrupts(rewind->def.user)) {
            break;
        }
    }
    return status;
}

void lam_rewind_branch(lam_rewind *rewind) {
    if (rewind->count > 0) {
        drop_stretches(rewind, rewind->current + 1, rewind->count);
        rewind->stretches[rewind->current].ticks.size = rewind->at;
    }
    rewind->last = rewind->now;
}

void lam_rewind_note_change(lam_rewind *rewind) {
    if (!rewind->is_calling) {
        lam_rewind_branch(rewind);
        rewind->changed = true;
    }
}

void lam_rewind_stray(lam_rewind *rewind) {
    rewind->strayed = true;
}

/* ---- Queries ---- */

lam_timeline_span lam_rewind_span(const lam_rewind *rewind) {
    return (lam_timeline_span){rewind->count > 0 ? rewind->stretches[0].start : rewind->now,
                               rewind->now, rewind->last};
}

uint32_t lam_rewind_landmark(const lam_rewind *rewind, uint32_t tick) {
    uint32_t nearest = tick;
    uint32_t least = UINT32_MAX;
    for (uint32_t i = 0; i < rewind->count; i = next_checkpoint(rewind, i)) {
        const uint32_t start = rewind->stretches[i].start;
        const uint32_t distance = start > tick ? start - tick : tick - start;
        if (distance < least) {
            nearest = start;
            least = distance;
        }
    }
    return nearest;
}

lam_rewind_statistics lam_rewind_measure(const lam_rewind *rewind) {
    lam_rewind_statistics found = {bytes_held(rewind)};
    for (uint32_t i = 0, next; i < rewind->count; i = next) {
        next = next_checkpoint(rewind, i);
        const uint32_t end =
            next < rewind->count ? rewind->stretches[next].start - 1 : rewind->last;
        const uint32_t gap = end - rewind->stretches[i].start;
        found.longest_gap = gap > found.longest_gap ? gap : found.longest_gap;
        found.checkpoints++;
    }
    return found;
}

static lam_timeline_span span_of(void *user) {
    return lam_rewind_span(user);
}

static lam_status seek_in(void *user, uint32_t tick, lam_error *error) {
    return lam_rewind_seek(user, tick, error);
}

static lam_status branch_in(void *user, lam_error *error) {
    (void)error;
    lam_rewind_branch(user);
    return LAM_OK;
}

static uint32_t landmark_of(void *user, uint32_t tick) {
    return lam_rewind_landmark(user, tick);
}

static void note_change_in(void *user) {
    lam_rewind_note_change(user);
}

lam_timeline lam_rewind_timeline(lam_rewind *rewind) {
    return (lam_timeline){span_of, seek_in, branch_in, rewind, landmark_of, note_change_in};
}
