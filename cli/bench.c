#include "bench/harness.h"
#include "cli/commands.h"
#include "cli/require.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "Usage: outcrop bench [CASE...]\n"
    "       outcrop bench [./rocblas-bench] -f FUNCTION [FLAG...]\n"
    "\n"
    "Times routines and checks their results; with no case, the five headline routines.\n"
    "A case is a family and its settings, in quotes: outcrop bench 'gemm type=d m=1000 trans=NT'\n"
    "\n"
    "  gemm      type=h|s|d|c|z m= n= k= trans=NN|NT|TN|TT pad= alpha= beta= batch= tables=0|1\n"
    "  grouped   type=s|d, then dims=5,13,23 (every m, n, k of these) or groups= lo= hi= (at random);\n"
    "            size= (problems a group) big= big_side= (more groups, of one large problem) trans=mixed\n"
    "  ger       type=s|d|c|z m= n= batch=\n"
    "  dgmm      type=s|d|c|z m= n= batch= side=L|R\n"
    "  spgemm    matrix=stencil points=5|7|27 grid= dof=, matrix=random rows= per_row= cols= per_b_row= inner=,\n"
    "            matrix=rmat scale= per_row=, or file=A.mtx; add=1 adds A to the product\n"
    "  sparse    op=spmv|spmm|spgemm|geam|spsv|ilu0|ic0|csr2csc|csrsort|coosort and a square matrix as above, in\n"
    "            double precision; for spmm, n= order=col|row; trans=T for spmv; analysis=0 leaves it out of a solver\n"
    "\n"
    "n and k default to m. lone=1 waits for each call, instead of timing calls back to back.\n"
    "\n"
    "With rocblas-bench's flags, it times any routine but the grouped ones, so a line of the bench log replays:\n"
    "  outcrop bench -f trsm_batched -r f64_r --side L --uplo U -m 16 -n 16 --batch_count 10000\n"
    "Sizes default to 128, and leading dimensions and strides to the least. --pointer_mode device moves the scalars.\n"
    "Such a result is only checked to be finite and to repeat.\n";

static const char *const headline_cases[] = {
    "gemm type=h m=256",
    "gemm type=h m=2048",
    "grouped dims=5,13,23 size=200 beta=1",
    "grouped groups=200 lo=16 hi=256",
    "ger m=8 batch=100000",
    "ger m=256 batch=200",
    "dgmm m=8 batch=50000",
    "dgmm m=256 batch=100 side=R",
    "spgemm matrix=stencil points=27 grid=32",
    "spgemm matrix=rmat scale=13 per_row=8",
};

static void show_progress(int done, int count, const char *text)
{
    if (isatty(STDERR_FILENO))
        fprintf(stderr, text ? "[%d/%d] %.60s\r" : "\33[K", done + 1, count, text);
    else if (text)
        fprintf(stderr, "[%d/%d] %s\n", done + 1, count, text);
}

int bench_command(int argc, char **argv)
{
    static const struct option options[] = {{"help", no_argument, NULL, 'h'}, {0}};
    const bool replays =
        argc > 2 && (argv[1][0] == '-' || strcmp(basename(argv[1]), "rocblas-bench") == 0) && !strchr(argv[1], ' ');
    const int option =
        argc > 1 && !replays && !strchr(argv[1], ' ') ? getopt_long(argc, argv, "+h", options, NULL) : -1;
    if (option != -1) {
        fputs(usage, option == 'h' ? stdout : stderr);
        return option == 'h' ? EXIT_SUCCESS : EXIT_USAGE;
    }
    char line[2048] = "";
    for (int i = 1; replays && i < argc; i++)
        snprintf(line + strlen(line), sizeof line - strlen(line), "%s%s", i > 1 ? " " : "", argv[i]);
    const char *const *cases = replays    ? (const char *[]){line}
                               : argc > 1 ? (const char *const *)argv + 1
                                          : headline_cases;
    const int count = replays ? 1 : argc > 1 ? argc - 1 : (int)COUNT(headline_cases);
    struct row {
        double microseconds, flops, bytes;
        bool right, replayed;
    } *rows = zeroed(count, sizeof *rows);

    print_device();
    fflush(stdout);
    for (int i = 0; i < count; i++) {
        show_progress(i, count, cases[i]);
        struct workload *w = create_workload(cases[i]);
        const struct timing timing = measure(w, w->replay   ? &outcrop_replay
                                                : w->sparse ? hipsparse_routes
                                                            : &outcrop_route);
        rows[i] = (struct row){timing.microseconds, w->flops, w->bytes, timing.right, w->replay != NULL};
        destroy_workload(w);
        show_progress(i, count, NULL);
    }

    int width = 4, status = EXIT_SUCCESS;
    for (int i = 0; i < count; i++)
        width = (int)max64(width, (int64_t)strlen(cases[i]));
    printf("%-*s %14s %10s %8s  %s\n", width, "case", "microseconds", "GFLOP/s", "GB/s", "result");
    for (const struct row *row = rows; row < rows + count; row++) {
        printf("%-*s %14.3f %10.1f %8.1f  %s\n", width, cases[row - rows], row->microseconds,
               row->flops / row->microseconds / 1e3, row->bytes / row->microseconds / 1e3,
               !row->right     ? "WRONG"
               : row->replayed ? "finite"
                               : "right");
        status = row->right ? status : EXIT_FAILURE;
    }
    free(rows);
    return status;
}
