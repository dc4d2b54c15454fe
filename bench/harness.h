/* Benchmark cases, and the one way in which Outcrop and its rivals are timed and checked. Memory, streams and events
 * come from Outcrop's HIP runtime for all of them. `outcrop bench --help` has the grammar of a case. */
#ifndef OUTCROP_BENCH_HARNESS_H
#define OUTCROP_BENCH_HARNESS_H

#include "cli/product.h"
#include "core/operation.h"

enum family { GEMM, GROUPED, GER, DGMM, SPGEMM, SPARSE, REPLAY };

/* Groups of dense problems, as arrays. Every family has three operands and writes to the last: A, B and C; x, y and A;
 * A, x and C. All but grouped gemm have one group. */
struct groups {
    int64_t count, problems;
    int *trans_a, *trans_b; /* enum transpose */
    int64_t *m, *n, *k, *ld[3], *size;
    double *alpha, *beta;
};

/* The address of each problem's operands. Those of a group are `stride` elements apart. */
struct operands {
    char **host_table[3];
    void *device_table[3];
};

struct workload {
    enum family family;
    enum element type;
    bool lone, tables, left;
    double flops, bytes; /* the least that the work needs */
    hipStream_t stream;

    struct groups groups;
    int64_t stride[3], elements[3];
    char *memory[3];
    double scalars[2][2]; /* alpha and beta of the first group, as elements */
    int copies;           /* on a GPU, calls go round several, so that none is left in L2 */
    struct operands *operands;

    struct matrix a, b; /* b shares a's arrays if they are the same */
    bool adds;
    struct product product;

    struct sparse_case *sparse;
    struct replay *replay;
    bool restores; /* its input has to be put back before each call */
};

/* One way of doing a workload. */
struct route {
    const char *name;
    bool (*begin)(struct workload *w); /* optional; false if the route does not serve this workload */
    void (*run)(struct workload *w, const struct operands *operands);
    void (*end)(struct workload *w); /* optional; leaves a sparse result in w->product.c */
    enum family only;                /* SPARSE or REPLAY, whose cases no other route sees; or 0 */
};

struct timing {
    double microseconds; /* the median; 0 if the route does not serve the workload */
    bool right;
};

struct workload *create_workload(const char *text);
void destroy_workload(struct workload *w);
struct timing measure(struct workload *w, const struct route *route);
extern const struct route outcrop_route, outcrop_replay, hipsparse_routes[];

/* Prints the contender's name and versions, and the device's bandwidth and least time for a call. Then, for each case
 * on standard input, prints a line for each route that serves it, and an empty one. The routes end
 * with NULL. bench/compare.py is the other side. */
int serve_cases(const char *contender, const struct route *const *routes);

/* ---- Between the files of the harness ---- */

struct settings {
    const char *text;
    char *words[96]; /* those not yet asked for */
    int count;
};

const char *text_setting(struct settings *s, const char *key, const char *fallback);
int64_t whole_setting(struct settings *s, const char *key, int64_t fallback, int64_t least, int64_t most);
double real_setting(struct settings *s, const char *key, double fallback);

uint64_t next_random(uint64_t *state);
double random_real(uint64_t *state); /* in (-1, 1), and never 0 */

void create_dense(struct workload *w, struct settings *s);
void reset_dense_output(const struct workload *w);
bool dense_is_right(const struct workload *w); /* after one run on the first copy */
void destroy_dense(struct workload *w);

/* B is A, unless A cannot be squared. */
void choose_matrices(struct settings *s, struct matrix *a, struct matrix *b);

/* Says whether sampled rows of C are those of A B, if there is a B, plus the addends. */
struct matrix_check {
    const struct device_matrix *c;
    bool is_complex;
    const struct matrix *a, *b, *addends[2];
};
bool matrix_is_right(struct matrix_check check);

enum { SPARSE_SAMPLES = 24 };
int sampled_row(int rows, int sample);

void create_sparse(struct workload *w, struct settings *s);
void reset_sparse_output(const struct workload *w);
bool sparse_is_right(const struct workload *w);
void destroy_sparse(struct workload *w);

#endif
