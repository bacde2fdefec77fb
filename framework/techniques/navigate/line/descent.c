/* A primal-dual interior-point method. The unknowns are each node's shift and, where the aim is
 * time, its speed squared. Every cost and limit belongs to one span and sees only the four nodes
 * round it, so each Newton step is a banded system. Of the second derivatives it keeps only those
 * that are never negative, as Gauss and Newton do. */
#include "descent.h"

/* The unknowns that a span sees: four shifts, from the node before it, and its ends' energies. */
enum {
    SHIFT_BEFORE,
    SHIFT_FROM,
    SHIFT_TO,
    SHIFT_AFTER,
    ENERGY_FROM,
    ENERGY_TO,
    UNKNOWNS
};

enum {
    LIMIT_LEAST,
    LIMIT_MOST,
    LIMIT_SPEED,
    LIMIT_GRIP,
    LIMIT_DRIVE,
    LIMIT_POWER,
    LIMITS
};

enum {
    MOST_STEPS = 100, /* 15 to 35 are usual */
    SETTLING = 2,     /* full steps at the last barrier */
};

/* A step uses at most this share of any slack. */
static const double BOLDEST = 0.95;
/* A full step lowers the barrier by this share. */
static const double BARRIER_FALL = 0.6;
/* No limit starts nearer than this share of its scale. */
static const double FIRST_SLACK = 0.02;
/* A standing start has this share of the energy that the first span can add. */
static const double STANDING = 0.05;
/* Stands in for the second derivatives that are left out, which are about as large as the
 * length's. */
static const double STIFFNESS = 2;

/* A quantity, and its slope by each unknown. */
typedef struct term {
    double value, slopes[UNKNOWNS];
} term;

typedef struct limit {
    term excess; /* to be at most 0 */
    double slack, price;
    double slack_step, price_step;
} limit;

typedef struct lami_descent_span {
    limit limits[LIMITS];
    uint32_t limit_count;
    uint32_t rows[UNKNOWNS]; /* in the band */
    double easing;           /* the weight of its change of curvature */
} span;

/* A span's part of Newton's equations. Only the lower triangle is used. */
typedef struct block {
    double matrix[UNKNOWNS][UNKNOWNS], slopes[UNKNOWNS];
} block;

typedef struct search {
    lami_descent *room;
    const lami_descent_def *def;
    lami_strand *strand;
    uint32_t unknowns; /* of a span */
    double barrier;
    bool is_started; /* slacks and prices have values */
} search;

bool lami_descent_make(lami_descent *descent, uint32_t most_nodes, lam_arena *arena) {
    const size_t rows = 2 * (size_t)most_nodes;
    descent->band.cells = lam_arena_allocate(arena, rows * LAMI_BAND_ROW, sizeof(double));
    descent->band.values = lam_arena_allocate(arena, rows, sizeof(double));
    descent->bends = lam_arena_allocate(arena, most_nodes, sizeof *descent->bends);
    descent->spans = lam_arena_allocate(arena, most_nodes, sizeof *descent->spans);
    return descent->band.cells && descent->band.values && descent->bends && descent->spans;
}

/* ---- Costs and limits ---- */

static void add_square(block *part, const term *of, double weight) {
    for (uint32_t row = 0; row < UNKNOWNS; row++) {
        const double scaled = weight * of->slopes[row];
        for (uint32_t column = 0; column < UNKNOWNS; column++) {
            part->matrix[row][column] += scaled * of->slopes[column];
        }
    }
}

static void add_slopes(block *part, const term *of, double weight) {
    for (uint32_t row = 0; row < UNKNOWNS; row++) {
        part->slopes[row] += weight * of->slopes[row];
    }
}

/* The cost weight * value^2. */
static void add_squared_cost(block *part, const term *of, double weight) {
    add_slopes(part, of, 2 * weight * of->value);
    add_square(part, of, 2 * weight);
}

static term mix(const term *first, double first_share, const term *second, double second_share) {
    term sum = {first->value * first_share + second->value * second_share};
    for (uint32_t i = 0; i < UNKNOWNS; i++) {
        sum.slopes[i] = first->slopes[i] * first_share + second->slopes[i] * second_share;
    }
    return sum;
}

static term curvature_of(const lami_strand_bend *bend, uint32_t first_unknown) {
    term curvature = {bend->curvature};
    for (uint32_t i = 0; i < 3; i++) {
        curvature.slopes[first_unknown + i] = bend->curvature_slopes[i];
    }
    return curvature;
}

static term chord_of(const lami_strand_bend *bend) {
    return (term){bend->chord, {0, bend->chord_slopes[0], bend->chord_slopes[1]}};
}

/* The cost weight * chord. */
static void add_length_cost(block *part, const lami_strand_bend *bend, double weight) {
    const term chord = chord_of(bend);
    const term swing = {0, {0, -1, 1}};
    add_slopes(part, &chord, weight);
    add_square(part, &swing, STIFFNESS * weight / bend->chord);
}

static void weigh_curvature(const search *run, uint32_t index, block *part) {
    const lami_strand_bend *bend = &run->room->bends[index];
    const lami_strand_bend *next = &run->room->bends[lami_strand_next(run->strand, index)];
    const lami_strand_node *node = &run->strand->nodes[index];
    const double step = run->strand->step;
    const bool is_end = index == lami_strand_next(run->strand, index);
    const double before = run->room->bends[lami_strand_previous(run->strand, index)].chord;
    const term curvature = curvature_of(bend, SHIFT_BEFORE);
    add_squared_cost(part, &curvature, (before + bend->chord) / 2);
    if (!is_end) {
        const double squares =
            bend->curvature * bend->curvature + next->curvature * next->curvature;
        add_length_cost(part, bend, squares / 2);
    }
    if (run->def->tether > 0) {
        const double area = run->def->tether * run->def->tether;
        const term astray = {node->shift - (node->least + node->most) / 2, {0, 1}};
        add_squared_cost(part, &astray, step / (area * area));
    }
}

static void weigh_seconds(const lami_strand_bend *bend, double from, double to, block *part) {
    const double speeds[] = {sqrt(from), sqrt(to)};
    const double pace = 2 / (speeds[0] + speeds[1]);
    const double saving = bend->chord * pace * pace / 4; /* by energy, times the speed */
    const term sum = {0, {[ENERGY_FROM] = 1 / speeds[0], [ENERGY_TO] = 1 / speeds[1]}};
    add_length_cost(part, bend, pace);
    add_slopes(part, &sum, -saving);
    add_square(part, &sum, saving * pace / 2);
    part->matrix[ENERGY_FROM][ENERGY_FROM] += saving * sum.slopes[ENERGY_FROM] / (2 * from);
    part->matrix[ENERGY_TO][ENERGY_TO] += saving * sum.slopes[ENERGY_TO] / (2 * to);
}

static void open_limit(const search *run, limit *each) {
    if (!run->is_started) {
        each->slack = lami_greater(fabs(each->excess.value), FIRST_SLACK);
        each->price = run->barrier / each->slack;
    }
}

/* The car's limits hold at the middle of the span. */
static void weigh_time(const search *run, uint32_t index, block *part) {
    const lam_car_limits *car = run->def->car;
    const uint32_t next = lami_strand_next(run->strand, index);
    const lami_strand_node *from = &run->strand->nodes[index];
    const lami_strand_node *to = &run->strand->nodes[next];
    const lami_strand_bend *bend = &run->room->bends[index];
    span *own = &run->room->spans[index];
    weigh_seconds(bend, from->energy, to->energy, part);

    const term first = curvature_of(bend, SHIFT_BEFORE);
    const term second = curvature_of(&run->room->bends[next], SHIFT_FROM);
    const term change = mix(&second, 1, &first, -1);
    add_squared_cost(part, &change, own->easing);

    const term chord = chord_of(bend);
    const term curvature = mix(&first, 0.5, &second, 0.5);
    const term energy = {(from->energy + to->energy) / 2, {[ENERGY_FROM] = 0.5, [ENERGY_TO] = 0.5}};
    const term gain = {(to->energy - from->energy) / 2, {[ENERGY_FROM] = -0.5, [ENERGY_TO] = 0.5}};
    term sideways = mix(&curvature, energy.value, &energy, curvature.value);
    sideways.value = energy.value * curvature.value;
    term forward = mix(&gain, 1 / chord.value, &chord, -gain.value / (chord.value * chord.value));
    forward.value = gain.value / chord.value;
    forward = mix(&forward, 1, &energy, (double)car->drag);

    const double grip = (double)car->grip * lami_lesser(from->grip, to->grip);
    const double scale = 1 / (grip * grip);
    limit *circle = &own->limits[LIMIT_GRIP];
    circle->excess = mix(&forward, forward.value * scale, &sideways, sideways.value * scale);
    circle->excess.value = (circle->excess.value - 1) / 2;
    open_limit(run, circle);
    add_square(part, &forward, circle->price * scale);
    add_square(part, &sideways, circle->price * scale);

    own->limits[LIMIT_DRIVE].excess = mix(&forward, 1 / (double)car->drive, &forward, 0);
    own->limits[LIMIT_DRIVE].excess.value -= 1;
    if (car->power > 0) {
        const double speed = sqrt(energy.value);
        const double power = (double)car->power;
        term *excess = &own->limits[LIMIT_POWER].excess;
        *excess = mix(&forward, speed / power, &energy, forward.value / (2 * speed * power));
        excess->value = forward.value * speed / power - 1;
    }
}

static double most_energy(const search *run, uint32_t index) {
    const lam_car_limits *car = run->def->car;
    const double top = (double)car->top_speed * (double)car->top_speed;
    const double launch = 2 * (double)lam_min(car->drive, car->grip) * run->strand->step;
    return run->strand->open && index == 0 ? STANDING * lami_lesser(launch, top) : top;
}

static void weigh_span(const search *run, uint32_t index, block *part) {
    const lami_strand_node *node = &run->strand->nodes[index];
    span *own = &run->room->spans[index];
    const double per_play = 1 / (node->most - node->least);
    own->limits[LIMIT_LEAST].excess =
        (term){(node->least - node->shift) * per_play, {0, -per_play}};
    own->limits[LIMIT_MOST].excess = (term){(node->shift - node->most) * per_play, {0, per_play}};
    if (!run->def->car) {
        weigh_curvature(run, index, part);
    } else {
        const double per_energy = 1 / most_energy(run, index);
        own->limits[LIMIT_SPEED].excess =
            (term){node->energy * per_energy - 1, {[ENERGY_FROM] = per_energy}};
        if (own->limit_count > LIMIT_GRIP) {
            weigh_time(run, index, part);
        }
    }
    for (uint32_t i = 0; i < own->limit_count; i++) {
        limit *each = &own->limits[i];
        open_limit(run, each);
        const double stiffness = each->price / each->slack;
        const double push =
            run->barrier / each->slack + stiffness * (each->excess.value + each->slack);
        if (i < LIMIT_GRIP) {
            const uint32_t only = i == LIMIT_SPEED ? ENERGY_FROM : SHIFT_FROM;
            const double slope = each->excess.slopes[only];
            part->matrix[only][only] += stiffness * slope * slope;
            part->slopes[only] += push * slope;
        } else {
            add_square(part, &each->excess, stiffness);
            add_slopes(part, &each->excess, push);
        }
    }
}

/* ---- Newton's steps ---- */

static bool find_direction(search *run) {
    lami_band *band = &run->room->band;
    lami_strand_measure(run->strand, run->room->bends);
    lami_band_clear(band);
    for (uint32_t i = 0; i < run->strand->count; i++) {
        const uint32_t *rows = run->room->spans[i].rows;
        block part = {0};
        weigh_span(run, i, &part);
        for (uint32_t row = 0; row < run->unknowns; row++) {
            band->values[rows[row]] -= part.slopes[row];
            for (uint32_t column = 0; column <= row; column++) {
                lami_band_add(band, rows[row], rows[column], part.matrix[row][column]);
            }
        }
    }
    run->is_started = true;
    return lami_band_solve(band);
}

static double shorten(double share, double value, double step) {
    return step * share < -BOLDEST * value ? -BOLDEST * value / step : share;
}

/* Returns the share of the full step that it took. */
static double take_step(const search *run) {
    const double *steps = run->room->band.values;
    double share = 1;
    double price_share = 1;
    for (uint32_t i = 0; i < run->strand->count; i++) {
        span *own = &run->room->spans[i];
        for (limit *each = own->limits; each < own->limits + own->limit_count; each++) {
            double step = -each->excess.value - each->slack;
            for (uint32_t k = 0; k < run->unknowns; k++) {
                step -= each->excess.slopes[k] * steps[own->rows[k]];
            }
            each->slack_step = step;
            each->price_step = (run->barrier - each->price * step) / each->slack - each->price;
            share = shorten(share, each->slack, step);
            price_share = shorten(price_share, each->price, each->price_step);
        }
        if (run->def->car) {
            share = shorten(share, run->strand->nodes[i].energy / 2, steps[own->rows[ENERGY_FROM]]);
        }
    }
    for (uint32_t i = 0; i < run->strand->count; i++) {
        span *own = &run->room->spans[i];
        for (limit *each = own->limits; each < own->limits + own->limit_count; each++) {
            each->slack += share * each->slack_step;
            each->price += price_share * each->price_step;
        }
        run->strand->nodes[i].shift += share * steps[own->rows[SHIFT_FROM]];
        if (run->def->car) {
            run->strand->nodes[i].energy += share * steps[own->rows[ENERGY_FROM]];
        }
    }
    return share;
}

/* ---- Setting out ---- */

/* Counting from both ends in turn keeps a loop's neighbours near each other in the band. */
static uint32_t row_of(const search *run, uint32_t node) {
    const uint32_t count = run->strand->count;
    const uint32_t place = 2 * node < count ? 2 * node : 2 * (count - node) - 1;
    return run->def->car ? 2 * place : place;
}

/* Returns the span's cost, roughly. */
static double set_out(const search *run, uint32_t index) {
    const lami_descent_def *def = run->def;
    const lami_strand *strand = run->strand;
    const uint32_t next = lami_strand_next(strand, index);
    lami_strand_node *node = &strand->nodes[index];
    span *own = &run->room->spans[index];
    own->rows[SHIFT_BEFORE] = row_of(run, lami_strand_previous(strand, index));
    own->rows[SHIFT_FROM] = row_of(run, index);
    own->rows[SHIFT_TO] = row_of(run, next);
    own->rows[SHIFT_AFTER] = row_of(run, lami_strand_next(strand, next));
    own->rows[ENERGY_FROM] = own->rows[SHIFT_FROM] + 1;
    own->rows[ENERGY_TO] = own->rows[SHIFT_TO] + 1;
    if (!def->car) {
        own->limit_count = LIMIT_SPEED;
        const double length = strand->step * strand->count;
        return strand->step * (node->curvature * node->curvature + 1 / (length * length));
    }
    own->limit_count = next == index ? LIMIT_GRIP : def->car->power > 0 ? LIMITS : LIMIT_POWER;
    node->energy = node->energy > 0 ? node->energy : most_energy(run, index);
    node->energy *= 1 - FIRST_SLACK;
    const double seconds = strand->step / sqrt(node->energy);
    const double felt = def->easing_length * def->easing_length +
                        def->easing_time * def->easing_time * node->energy;
    const double per_change = node->energy / ((double)def->car->grip * strand->step);
    own->easing = seconds * felt * per_change * per_change;
    return seconds;
}

void lami_descend(lami_descent *descent, const lami_descent_def *def, lami_strand *strand) {
    search run = {descent, def, strand, def->car ? UNKNOWNS : ENERGY_FROM};
    descent->band.rows = def->car ? 2 * strand->count : strand->count;
    descent->band.reach = def->car ? LAMI_BAND_REACH : LAMI_BAND_REACH / 2;
    double cost = 0;
    for (uint32_t i = 0; i < strand->count; i++) {
        cost += set_out(&run, i) / strand->count;
    }
    run.barrier = cost * def->pace.first_barrier;
    const double last_barrier = cost * def->pace.last_barrier;
    double settled = 0;
    for (uint32_t step = 0; step < MOST_STEPS && settled < SETTLING && find_direction(&run);
         step++) {
        const double share = take_step(&run);
        settled += run.barrier <= last_barrier ? share : 0;
        run.barrier = lami_greater(run.barrier * (1 - BARRIER_FALL * share), last_barrier);
    }
    for (lami_strand_node *node = strand->nodes; node < strand->nodes + strand->count; node++) {
        node->shift = lami_lesser(lami_greater(node->shift, node->least), node->most);
    }
}
