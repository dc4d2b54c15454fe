#include "cli/commands.h"
#include "cli/require.h"
#include "core/backend.h"

#include <stdio.h>
#include <string.h>

static const char usage[] = "Usage: outcrop info\n"
                            "\n"
                            "Shows the devices that programs would use, given these variables:\n"
                            "  OUTCROP_DEVICE        auto (the default), cpu or cuda\n"
                            "  OUTCROP_ISA           at most avx512, avx2, neon or baseline; sm_90 or sm_80\n"
                            "  OUTCROP_NUM_THREADS   the CPU's threads; else OMP_NUM_THREADS; else all allowed cores\n";

static void describe(int device)
{
    hipDeviceProp_t p;
    require_hip(hipGetDeviceProperties(&p, device));
    printf("Device %d: %s (%s), instruction set %s, %d %s, %.1f GiB\n", device, p.name, outcrop_backend()->name,
           outcrop_backend()->instruction_set(device), p.multiProcessorCount,
           outcrop_why_no_gpu() ? "threads" : "multiprocessors", (double)p.totalGlobalMem / (1 << 30));
}

void print_device(void)
{
    int device = 0;
    require_hip(hipGetDevice(&device));
    describe(device);
}

int info_command(int argc, char **argv)
{
    if (argc > 1) {
        const bool asked = strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0;
        fputs(usage, asked ? stdout : stderr);
        return asked ? EXIT_SUCCESS : EXIT_USAGE;
    }
    int count = 0;
    hipGetDeviceCount(&count);
    printf("Outcrop %s, with the ABI of ROCm %d\n", OUTCROP_VERSION, HIP_VERSION_MAJOR);
    for (int device = 0; device < count; device++)
        describe(device);
    if (outcrop_why_no_gpu())
        printf("%s: %s\n", count ? "No GPU is used" : "No device", outcrop_why_no_gpu());
    return count ? EXIT_SUCCESS : EXIT_FAILURE;
}
