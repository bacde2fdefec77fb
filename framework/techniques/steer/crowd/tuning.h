/* The numbers that give a crowd its character. They have no units but radii, beats and shares of an
 * agent's speed, and a rate is a share in a beat. They were searched for over random shuffles,
 * circles, crossings, doors and rooms, for an early arrival with little brushing, trembling or
 * backing. They pull against each other, so judge a change by tests/layers/motion/crowd and by
 * docs/crowds.md's figures, never by one scene. */
#ifndef LAMINA_STEER_CROWD_TUNING_H
#define LAMINA_STEER_CROWD_TUNING_H

/* ---- Keeping its distance, in every step ---- */

static const float SPACE_IN_RADII = 0.5f;
/* The share of that between two who stand, so that they fit into close places: */
static const float RESTING_SPACE = 0.3f;
/* How far beyond its space it minds a neighbour; a stride is a beat's walk: */
static const float NEAR_IN_STRIDES = 0.8f;
static const float CLOSING_RATE = 0.95f; /* at which a gap may shrink toward its space */
static const float SPRING = 1.6f;        /* the further rate at which one that is less opens */
static const float CONTACT_GAIN = 1.35f; /* the rate at which it does its share of that */
static const float RELAXING = 0.72f;     /* the rate at which it goes back to its plan */
/* How much of the share moves to the one behind, so that a queue does not shove: */
static const float FOLLOWER_SHARE = 0.17f;
static const float WALL_RATE = 1.3f; /* at which a gap to a wall may shrink */

/* ---- Looking ahead ---- */

/* Between plans, which cost three times as much as other steps: */
static const float PLAN_BEATS = 1.5f;
static const float HORIZON_IN_BEATS = 9;
/* That it adjusts its sight to find, itself included: */
static const float NEIGHBOURS_SEEN = 6;
/* In radii; with less sight it swerves less, since every way is as crowded: */
static const float THRONG_SIGHT = 3.9f;
/* The gap that it aims to pass at, in spaces; a swerve falls short of its aim: */
static const float PASSING_SPACE = 1.7f;
/* The share of the room that it needs, by which it favours the right: */
static const float KEEP_RIGHT = 0.2f;
/* The square of the closing speed, as a share of its own, below which it does not swerve: */
static const float WALKING_TOGETHER = 0.4f;
static const float SWERVE_GAIN = 4.5f;
static const float SWERVE_RATE = 0.25f;    /* slow, so that its path is a curve */
static const float STANDING_SWERVE = 2.4f; /* the gain for one that stands */
static const float STANDING_SWERVE_RATE = 0.6f;
static const float ASIDE_FIRST = 2; /* how much such a swerve takes off its wish to go back */
/* At which it goes back; faster, and neighbours rock each other: */
static const float RETURN_RATE = 0.7f;

/* ---- In a throng ---- */

static const float PACE_RATE = 0.51f; /* at which its pace follows its progress */
static const float THRONG_GAP = 2;    /* in radii, at which a neighbour ceases to count */
/* How much it holds back from each one's lean, when it gets nowhere: */
static const float THRONG_DRIFT = 0.27f;
static const float THRONG_PUSH = 0.74f; /* and from each one's place */
/* Under 1, or a column that once slowed would never pick up again: */
static const float MOST_HOLDING = 0.82f;
/* The share of all that by a wall, where holding back loses it the door: */
static const float WALL_THRONG = 0.4f;
/* To the right, which sets a jam turning; the tangent of half the angle: */
static const float THRONG_TURN = 0.08f;
/* The share of its wanted speed that it always plans to keep: */
static const float LEAST_ONWARD = 0.048f;

/* ---- At something that will not move ---- */

/* The share of its wanted speed below which it grows impatient: */
static const float HELD_UP = 0.57f;
static const float IMPATIENCE_RISE = 0.15f;
static const float IMPATIENCE_FALL = 0.08f;
/* Tangents of half the angle. In the open it may back out of a notch between two rocks. Between
 * walls that would only be pacing to and fro. */
static const float IMPATIENT_TURN = 1.4f;
static const float WALLED_TURN = 0.9f;

/* ---- Rank. One that leads by a half leaves all the avoiding to the other ---- */

static const float MOVING_RANK = 0.73f;
/* Those who are getting somewhere go first, which tips a stand-off: */
static const float PACE_RANK = 0.2f;
static const float WALL_RANK = 0.42f;    /* one by a wall has less room to give way in */
static const float RANK_LOST = 0.36f;    /* each time that it is passed on */
static const float PRIORITY_LOST = 0.4f; /* the further share that is lost of a lead in priority */
static const float URGENT_PACE = 0.85f;  /* below which it grows urgent */
static const float URGENCY_RISE = 0.012f;
static const float URGENCY_FALL = 0.051f;
static const float URGENT_RANK = 4;
static const float LUCK_BEATS = 20; /* between lots, in a jam */
static const float LUCK_RANK = 4;

/* ---- Moving up beside a goal that is taken ---- */

static const float SETTLING_RATE = 0.6f;
static const float SETTLING_PACE = 0.8f; /* at most */
static const float SETTLED = 0.05f;      /* the speed below which it is not worth going on */
static const float SETTLED_BELOW = 0.3f; /* the pace at which it is getting nowhere */
static const float SETTLING_BEATS = 4;   /* for which it then goes on trying */

#endif
