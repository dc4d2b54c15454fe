#include "cli/commands.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] = "Usage: outcrop COMMAND [ARGUMENTS]\n"
                            "\n"
                            "  info     show the devices, and why a GPU is not used\n"
                            "  spgemm   multiply sparse matrices in Matrix Market files\n"
                            "  bench    time routines\n"
                            "\n"
                            "`outcrop COMMAND --help` says more; `outcrop --version` gives the version.\n";

static int run_command(int argc, char **argv)
{
    if (argc == 0) {
        fputs(usage, stderr);
        return EXIT_USAGE;
    }
    if (strcmp(argv[0], "info") == 0)
        return info_command(argc, argv);
    if (strcmp(argv[0], "spgemm") == 0)
        return spgemm_command(argc, argv);
    if (strcmp(argv[0], "bench") == 0)
        return bench_command(argc, argv);
    if (strcmp(argv[0], "--version") == 0)
        puts("outcrop " OUTCROP_VERSION);
    else if (strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0)
        fputs(usage, stdout);
    else
        errx(EXIT_USAGE, "unknown command \"%s\"; see `outcrop --help`", argv[0]);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    const int status = run_command(argc - 1, argv + 1);
    if (fflush(stdout) != 0)
        err(EXIT_FAILURE, "standard output");
    return status;
}
