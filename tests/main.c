/* Usage: suite [NAME...] runs the named suites, or all. The device is the one that the environment chooses. */
#include "support.h"

extern const struct suite runtime_suite, capture_suite, blas_auxiliary_suite, blas_settings_suite, blas_statuses_suite,
    gemm_suite, gemm_ex_suite, level1_suite, level2_suite, level3_suite, solvers_suite, matrix_map_suite,
    csrgemm2_suite, sparse_multiply_suite, sparse_products_suite, sparse_solvers_suite, sparse_conversions_suite,
    sparse_descriptors_suite, sparse_statuses_suite, limits_suite, threads_suite, command_suite;

int main(int argc, char **argv)
{
    const struct suite *suites[] = {&runtime_suite,
                                    &capture_suite,
                                    &blas_auxiliary_suite,
                                    &blas_statuses_suite,
                                    &gemm_suite,
                                    &gemm_ex_suite,
                                    &level1_suite,
                                    &level2_suite,
                                    &level3_suite,
                                    &solvers_suite,
                                    &matrix_map_suite,
                                    &csrgemm2_suite,
                                    &sparse_multiply_suite,
                                    &sparse_products_suite,
                                    &sparse_solvers_suite,
                                    &sparse_conversions_suite,
                                    &sparse_descriptors_suite,
                                    &sparse_statuses_suite,
                                    &limits_suite,
                                    &threads_suite,
                                    &blas_settings_suite,
                                    &command_suite};
    hipDeviceProp_t device;
    if (hipGetDeviceProperties(&device, 0) != hipSuccess)
        return EXIT_FAILURE;
    printf("Testing on %s (%s)\n", device.name, device.gcnArchName);

    int failures = 0, ran = 0;
    for (size_t i = 0; i < COUNT(suites); i++) {
        bool wanted = argc == 1;
        for (int name = 1; name < argc; name++)
            wanted |= strcmp(argv[name], suites[i]->name) == 0;
        ran += wanted;
        if (wanted)
            failures += _cmocka_run_group_tests(suites[i]->name, suites[i]->tests, suites[i]->count, NULL, NULL);
    }
    if (ran < argc - 1)
        fprintf(stderr, "Not every name is that of a suite.\n");
    return failures || ran < argc - 1 ? EXIT_FAILURE : EXIT_SUCCESS;
}
