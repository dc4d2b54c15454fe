/* The caller offers a job to each worker, works on it itself, and takes back the offers that nobody picked up. So a
 * sleeping or descheduled worker delays no call that has not started on it. */
#include "cpu/pool.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20, SPIN_NANOSECONDS = 200000 };
enum seat_state { IDLE, ASLEEP, OFFERED, WORKING };

struct range {
    alignas(CACHE_LINE) _Atomic int64_t next;
    int64_t end;
};

struct job {
    job_body *body;
    void *context;
    size_t scratch_size;
    int threads;
    struct range *ranges;
};

struct seat {
    alignas(CACHE_LINE) _Atomic int state;
    struct job job;
};

static struct {
    atomic_flag busy; /* one job at a time; other callers run theirs alone */
    int limit, started;
    pthread_key_t scratch_key;
    struct seat seats[MOST_THREADS]; /* seat 0 stands for the caller */
    struct range ranges[MOST_THREADS];
} pool = {.busy = ATOMIC_FLAG_INIT};

static thread_local struct scratch {
    void *memory;
    size_t size;
} own_scratch;

static void drop_scratch(void *pointer)
{
    struct scratch *scratch = pointer;
    if (scratch->size)
        munmap(scratch->memory, scratch->size);
    *scratch = (struct scratch){0};
}

static void forget_workers(void)
{
    for (int seat = 1; seat <= pool.started; seat++)
        pool.seats[seat].state = IDLE;
    pool.started = 0;
    atomic_flag_clear(&pool.busy);
}

static long positive_setting(const char *variable)
{
    const char *value = getenv(variable);
    return value ? max64(strtol(value, NULL, 10), 0) : 0;
}

static void configure(void)
{
    cpu_set_t allowed;
    long limit = positive_setting("OUTCROP_NUM_THREADS");
    if (!limit)
        limit = positive_setting("OMP_NUM_THREADS");
    if (!limit)
        limit = sched_getaffinity(0, sizeof allowed, &allowed) ? sysconf(_SC_NPROCESSORS_ONLN) : CPU_COUNT(&allowed);
    pool.limit = (int)clamp64(limit, 1, MOST_THREADS);
    pthread_key_create(&pool.scratch_key, drop_scratch);
    pthread_atfork(NULL, NULL, forget_workers);
}

int thread_limit(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, configure);
    return pool.limit;
}

void *thread_scratch(size_t size)
{
    struct scratch *scratch = &own_scratch;
    if (size <= scratch->size)
        return scratch->memory;
    thread_limit();
    drop_scratch(scratch);
    size = round_up((int64_t)size, HUGE_PAGE);
    char *memory = mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;

    /* Trimmed to whole huge pages: on small ones, a packed block maps unevenly onto the sets of the L2 cache. */
    const size_t skew = -(uintptr_t)memory % HUGE_PAGE;
    if (skew)
        munmap(memory, skew);
    munmap(memory + skew + size, HUGE_PAGE - skew);
    madvise(memory + skew, size, MADV_HUGEPAGE);
    *scratch = (struct scratch){memory + skew, size};
    pthread_setspecific(pool.scratch_key, scratch);
    return scratch->memory;
}

bool next_task(struct share *share, int64_t *task)
{
    const struct job *job = share->job;
    for (; share->visited < job->threads; share->visited++) {
        const int owner = share->home + share->visited;
        struct range *range = &job->ranges[owner < job->threads ? owner : owner - job->threads];
        if (atomic_load_explicit(&range->next, memory_order_relaxed) >= range->end)
            continue;
        *task = atomic_fetch_add_explicit(&range->next, 1, memory_order_relaxed);
        if (*task < range->end)
            return true;
    }
    return false;
}

/* A thread without scratch leaves its range to the others. */
static void take_part(struct job *job, int home)
{
    struct share share = {job, thread_scratch(job->scratch_size), home, 0};
    if (share.scratch || !job->scratch_size)
        job->body(job->context, &share);
}

static int64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

/* Says whether the state changed before the time ran out. Yields now and then, in case cores are oversubscribed. */
static bool spin_while(_Atomic int *state, int value)
{
    int64_t deadline = 0;
    for (unsigned turn = 1; atomic_load_explicit(state, memory_order_acquire) == value; turn++) {
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
        if (turn % 512)
            continue;
        if (!deadline)
            deadline = now() + SPIN_NANOSECONDS;
        else if (now() > deadline)
            return false;
        sched_yield();
    }
    return true;
}

static bool change(_Atomic int *state, int from, int to) { return atomic_compare_exchange_strong(state, &from, to); }

static void *serve(void *pointer)
{
    struct seat *seat = pointer;
    for (;;) {
        if (!spin_while(&seat->state, IDLE))
            change(&seat->state, IDLE, ASLEEP);
        while (seat->state == ASLEEP)
            syscall(SYS_futex, &seat->state, FUTEX_WAIT_PRIVATE, ASLEEP, NULL, NULL, 0);
        if (change(&seat->state, OFFERED, WORKING)) {
            take_part(&seat->job, (int)(seat - pool.seats));
            atomic_store_explicit(&seat->state, IDLE, memory_order_release);
        }
    }
    return NULL;
}

/* Returns the threads there are, if fewer than wanted. Workers block signals, which are the program's to handle. */
static int start_workers(int threads)
{
    if (pool.started + 1 >= threads)
        return threads;
    sigset_t all, previous;
    sigfillset(&all);
    sigdelset(&all, SIGSEGV);
    sigdelset(&all, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    for (pthread_t id;
         pool.started + 1 < threads && !pthread_create(&id, NULL, serve, &pool.seats[pool.started + 1]);) {
        pthread_setname_np(id, "outcrop");
        pthread_detach(id);
        pool.started++;
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return pool.started + 1;
}

hipError_t run_tasks(int64_t tasks, int threads, size_t scratch_size, job_body *body, void *context)
{
    if (scratch_size && !thread_scratch(scratch_size))
        return hipErrorOutOfMemory;
    threads = (int)min64(threads, tasks);
    if (threads <= 1 || atomic_flag_test_and_set_explicit(&pool.busy, memory_order_acquire)) {
        struct range all = {0, tasks};
        take_part(&(struct job){body, context, scratch_size, 1, &all}, 0);
        return hipSuccess;
    }

    struct job job = {body, context, scratch_size, start_workers(threads), pool.ranges};
    for (int i = 0; i < job.threads; i++) {
        atomic_store_explicit(&job.ranges[i].next, tasks * i / job.threads, memory_order_relaxed);
        job.ranges[i].end = tasks * (i + 1) / job.threads;
    }
    for (struct seat *seat = pool.seats + 1; seat < pool.seats + job.threads; seat++) {
        seat->job = job;
        if (atomic_exchange(&seat->state, OFFERED) == ASLEEP)
            syscall(SYS_futex, &seat->state, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
    }
    take_part(&job, 0);
    for (struct seat *seat = pool.seats + 1; seat < pool.seats + job.threads; seat++) {
        if (seat->state == OFFERED)
            change(&seat->state, OFFERED, IDLE);
        while (!spin_while(&seat->state, WORKING))
            continue;
    }
    atomic_flag_clear_explicit(&pool.busy, memory_order_release);
    return hipSuccess;
}
