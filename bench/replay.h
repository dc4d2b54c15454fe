/* A case in rocblas-bench's flags: any routine, called through its signature. */
#ifndef OUTCROP_BENCH_REPLAY_H
#define OUTCROP_BENCH_REPLAY_H

#include "api/blas/signature.h"
#include "bench/harness.h"

enum { MOST_FIELDS = 32, SAMPLE_LENGTH = 509 };

struct replay {
    const struct signature *signature;
    int64_t batch;
    bool device_scalars, has_zero_beta;
    alignas(16) char call[512]; /* the family's struct */

    /* A value for each field. An operand also has its memory, and the bytes from one member to the next. */
    struct argument {
        int64_t value;
        enum element type;
        char *memory, *pristine;
        int64_t member_bytes, bytes;
        bool on_host, is_output;
        double scalar[2];

    } arguments[MOST_FIELDS];
};

void create_replay(struct workload *w, struct settings *s);
void destroy_replay(struct workload *w);
void restore_replay(const struct workload *w);

/* Calls the routine through Outcrop, and returns its status. */
int run_replay(const struct workload *w, void *handle);

/* Says whether the outputs are finite, and agree with those of a call of Outcrop's. */
bool replay_agrees(const struct workload *w);

/* Every argument of every routine, Outcrop's or a rival's, is an integer or an address. */
int call_with(void *function, const int64_t arguments[MOST_FIELDS]);

#define EIGHT_TYPES int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t
#define ALL_TYPES EIGHT_TYPES, EIGHT_TYPES, EIGHT_TYPES, EIGHT_TYPES
#define EIGHT(a) (a)[0], (a)[1], (a)[2], (a)[3], (a)[4], (a)[5], (a)[6], (a)[7]
#define ALL_OF(a) EIGHT(a), EIGHT((a) + 8), EIGHT((a) + 16), EIGHT((a) + 24)

#endif
