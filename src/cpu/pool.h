/* The thread pool, and each thread's scratch memory. */
#ifndef OUTCROP_POOL_H
#define OUTCROP_POOL_H

#include "core/backend.h"

enum { MOST_THREADS = 256 };

/* OUTCROP_NUM_THREADS, else OMP_NUM_THREADS, else the size of the affinity mask. */
int thread_limit(void);

/* The threads worth using for work that one would finish in about this time. */
static inline int threads_for(double nanoseconds)
{
    const double least_share = 1500; /* handing work to a spinning thread and back takes a third of this */
    if (nanoseconds < 2 * least_share)
        return 1;
    const int limit = thread_limit();
    return nanoseconds < limit * least_share ? (int)(nanoseconds / least_share) : limit;
}

/* The calling thread's own memory, aligned to a page, or NULL. It is kept between calls; its contents are not. */
void *thread_scratch(size_t size);

/* One thread's part in a job. */
struct share {
    struct job *job;
    void *scratch;
    int home, visited;
};

/* Claims a task. A thread starts on a range of its own, the same from call to call, and then helps the others. */
bool next_task(struct share *share, int64_t *task);

typedef void job_body(void *context, struct share *share);

/* Runs `body` on up to `threads` threads, the caller among them, each with `scratch_size` bytes of scratch. Fails, with
 * nothing run, only if the caller cannot get its scratch. */
hipError_t run_tasks(int64_t tasks, int threads, size_t scratch_size, job_body *body, void *context);

#endif
