/* Another's line, to compare with. */
#ifndef BENCH_RACELINE_PUBLISHED_H
#define BENCH_RACELINE_PUBLISHED_H

/* The default car's lap of a file of rows "x,y", on the spline through them, at steps of 2. Zero if
 * there is no such file. */
double published_lap(const char *path);

#endif
