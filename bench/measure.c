/* Times a route: a checked run, a warm-up, then the median of several samples. */
#include "bench/replay.h"
#include "bench/sparse_case.h"
#include "cli/require.h"

#include <stdio.h>
#include <string.h>

enum { SAMPLES = 7, FEWEST_SAMPLES = 3 };
static const double sample_seconds = 0.004, most_seconds = 0.25;

/* Seconds a call. Back-to-back calls are timed by events; lone ones by the host, which waits for each. */
static double time_calls(struct workload *w, const struct route *route, int64_t calls)
{
    static int turn;
    hipEvent_t start = NULL, stop = NULL;
    float milliseconds = 0;
    require_hip(hipEventCreate(&start));
    require_hip(hipEventCreate(&stop));
    require_hip(hipEventRecord(start, w->stream));
    const double began = seconds_now();
    for (int64_t call = 0; call < calls; call++) {
        turn = turn + 1 < w->copies ? turn + 1 : 0;
        route->run(w, w->operands ? &w->operands[turn] : NULL);
        if (w->lone)
            require_hip(hipStreamSynchronize(w->stream));
    }
    const double on_host = seconds_now() - began;
    require_hip(hipEventRecord(stop, w->stream));
    require_hip(hipEventSynchronize(stop));
    require_hip(hipEventElapsedTime(&milliseconds, start, stop));
    require_hip(hipEventDestroy(start));
    require_hip(hipEventDestroy(stop));
    return (w->lone ? on_host : milliseconds * 1e-3) / (double)calls;
}

static double sample(struct workload *w, const struct route *route, int64_t calls)
{
    if (!w->restores)
        return time_calls(w, route, calls);
    double total = 0;
    for (int64_t call = 0; call < calls; call++) {
        restore_replay(w);
        total += time_calls(w, route, 1);
    }
    return total / (double)calls;
}

static int compare_times(const void *x, const void *y)
{
    return (*(const double *)x > *(const double *)y) - (*(const double *)x < *(const double *)y);
}

struct timing measure(struct workload *w, const struct route *route)
{
    struct timing timing = {0};
    if (route->only != (w->family >= SPARSE ? w->family : 0) || (route->begin && !route->begin(w)))
        return timing;
    (w->family == REPLAY   ? restore_replay
     : w->family == SPGEMM ? reset_sparse_output
     : w->family == SPARSE ? reset_sparse_case
                           : reset_dense_output)(w);
    route->run(w, w->operands);
    require_hip(hipStreamSynchronize(w->stream));
    timing.right =
        w->family == SPGEMM || w->family == SPARSE || (w->family == REPLAY ? replay_agrees : dense_is_right)(w);

    int64_t calls = 1;
    double times[SAMPLES], each = sample(w, route, calls), spent = 0;
    while (each * (double)calls < sample_seconds / 2) {
        calls = clamp64((int64_t)(sample_seconds / (each + 1e-9)), 2 * calls, 16 * calls);
        each = sample(w, route, calls);
    }
    int count = 0;
    for (; count < FEWEST_SAMPLES || (count < SAMPLES && spent < most_seconds); count++) {
        times[count] = sample(w, route, calls);
        spent += times[count] * (double)calls;
    }
    qsort(times, count, sizeof *times, compare_times);
    timing.microseconds = times[(count - 1) / 2] * 1e6;

    if (route->end)
        route->end(w);
    timing.right &= w->family != SPGEMM || sparse_is_right(w);
    timing.right &= w->family != SPARSE || sparse_case_is_right(w);
    return timing;
}

static void run_copy(struct workload *w, const struct operands *)
{
    require_hip(hipMemcpyAsync(w->memory[1], w->memory[0], w->elements[0], hipMemcpyDeviceToDevice, w->stream));
}

static double seconds_to_copy(int64_t bytes, int calls)
{
    const struct route copy = {.run = run_copy};
    struct workload w = {.memory = {on_device(NULL, bytes), on_device(NULL, bytes)}, .elements = {bytes}};
    require_hip(hipStreamCreate(&w.stream) | hipMemset(w.memory[0], 1, bytes));
    sample(&w, &copy, 2);
    const double seconds = sample(&w, &copy, calls);
    require_hip(hipFree(w.memory[0]) | hipFree(w.memory[1]) | hipStreamDestroy(w.stream));
    return seconds;
}

int serve_cases(const char *contender, const struct route *const *routes)
{
    hipDeviceProp_t device;
    require_hip(hipGetDeviceProperties(&device, 0));
    printf("%s\t%s", device.name, contender);
    if (!device.integrated)
        printf("\t%g\t%g", 0x1p31 / seconds_to_copy(1 << 30, 8), seconds_to_copy(4, 1000) * 1e6);
    putchar('\n');
    fflush(stdout);

    char line[1024];
    while (fgets(line, sizeof line, stdin)) {
        line[strcspn(line, "\n")] = '\0';
        struct workload *w = create_workload(line);
        for (const struct route *const *route = routes; *route; route++) {
            const struct timing timing = measure(w, *route);
            if (timing.microseconds > 0)
                printf("%s\t%g\t%d\t%g\t%g\n", (*route)->name, timing.microseconds, timing.right, w->flops, w->bytes);
        }
        destroy_workload(w);
        putchar('\n');
        fflush(stdout);
    }
    return EXIT_SUCCESS;
}
