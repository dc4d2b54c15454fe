find_path(CMOCKA_INCLUDE cmocka.h REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)
find_path(CXSPARSE_INCLUDE cs.h PATH_SUFFIXES suitesparse REQUIRED)
find_library(CXSPARSE_LIBRARY cxsparse REQUIRED)
find_library(REFERENCE_BLAS NAMES blas/libblas.so blas REQUIRED) # Debian keeps Netlib's own in a subfolder
find_library(REFERENCE_LAPACK NAMES lapack/liblapack.so lapack REQUIRED)

file(GLOB suite_sources CONFIGURE_DEPENDS *.c)
add_executable(suite ${suite_sources})
target_include_directories(suite SYSTEM PRIVATE ${CMOCKA_INCLUDE} ${CXSPARSE_INCLUDE})
target_link_libraries(suite PRIVATE amdhip64 rocblas hipblas hipsparse host_matrices
    ${CMOCKA_LIBRARY} ${CXSPARSE_LIBRARY} ${REFERENCE_LAPACK} ${REFERENCE_BLAS} Threads::Threads m ${CMAKE_DL_LIBS})
add_dependencies(suite command)

get_filename_component(matrices ${PROJECT_SOURCE_DIR}/../shared/matrices ABSOLUTE)
set(OUTCROP_TEST_MATRICES ${matrices} CACHE PATH "A folder of Matrix Market files, for a test that is skipped without it")

function(test_with name environment)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES TIMEOUT 900
        ENVIRONMENT "${environment};OUTCROP_TEST_MATRICES=${OUTCROP_TEST_MATRICES}")
endfunction()

# The default device gets the whole suite. The other kernels get the suites that reach kernels, on an odd number of
# threads. Where an instruction set or a GPU is lacking, its run repeats another; each says what it runs on.
set(kernel_suites gemm gemm_ex level1 level2 level3 solvers matrix_map csrgemm2 sparse_multiply sparse_products
    sparse_solvers limits)
if(NOT CMAKE_CROSSCOMPILING)
    test_with(default_device "" ${CMAKE_CURRENT_SOURCE_DIR}/test_coverage.sh $<TARGET_FILE:suite>)
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    set(instruction_sets neon baseline)
else()
    set(instruction_sets avx512 avx2 baseline)
endif()
foreach(isa ${instruction_sets})
    test_with(cpu_${isa} "OUTCROP_DEVICE=cpu;OUTCROP_ISA=${isa};OUTCROP_NUM_THREADS=3" suite ${kernel_suites})
endforeach()
if(OUTCROP_HAS_CUDA)
    test_with(cuda_portable "OUTCROP_DEVICE=cuda;OUTCROP_ISA=sm_80" suite ${kernel_suites})
    set_tests_properties(cuda_portable PROPERTIES SKIP_REGULAR_EXPRESSION "outcrop: no device")
endif()

# Netlib's testers come from Debian's libblas-test. A sanitizer's runtime cannot be preloaded after the adapter.
if(NOT OUTCROP_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
    add_library(netlib_adapter MODULE netlib/adapter.c)
    target_link_libraries(netlib_adapter PRIVATE amdhip64 rocblas ${CMAKE_DL_LIBS})
    target_link_options(netlib_adapter PRIVATE LINKER:--no-as-needed)
    set_target_properties(netlib_adapter PROPERTIES C_VISIBILITY_PRESET default)
    find_path(NETLIB_TESTERS xblat1s PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas)
    test_with(netlib "" ${CMAKE_CURRENT_SOURCE_DIR}/netlib/run.sh $<TARGET_FILE:netlib_adapter> ${NETLIB_TESTERS})
    if(NOT NETLIB_TESTERS)
        set_tests_properties(netlib PROPERTIES DISABLED ON)
    endif()
endif()

if(OUTCROP_HAS_FORTRAN)
    foreach(name pages memory solve)
        add_executable(fortran_${name} test_${name}.f90)
        target_link_libraries(fortran_${name} PRIVATE hipfort)
        test_with(fortran_${name} "" fortran_${name})
    endforeach()
    test_with(fortran_example "" example_fortran)
endif()
if(NOT CMAKE_CROSSCOMPILING)
    test_with(c_example "" example_c)
endif()
if(NOT OUTCROP_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
    test_with(installed_prefix "FC=${CMAKE_Fortran_COMPILER};CMAKE=${CMAKE_COMMAND};CMAKE_GENERATOR=${CMAKE_GENERATOR}"
        ${CMAKE_CURRENT_SOURCE_DIR}/test_install.sh ${PROJECT_BINARY_DIR})
endif()
