add_library(harness STATIC 
    dense.c matrices.c measure.c outcrop_route.c replay.c settings.c sparse.c sparse_case.c sparse_route.c)
target_link_libraries(harness PUBLIC host_matrices outcrop_internal rocblas hipblas outcrop ${CMAKE_DL_LIBS})

if(NOT OUTCROP_RIVALS)
    return()
endif()

function(driver name)
    add_executable(bench_${name} drivers/${name}.c)
    target_link_libraries(bench_${name} PRIVATE harness ${ARGN})
endfunction()

driver(outcrop)
if(TARGET CUDA::cublas AND TARGET CUDA::cusparse)
    driver(nvidia CUDA::cublas CUDA::cusparse)
    target_sources(bench_nvidia PRIVATE drivers/cublas_replay.c drivers/cusparse_route.c)
endif()

find_package(OpenMP COMPONENTS C)
if(OpenMP_C_FOUND AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    foreach(name cblas graphblas libxsmm plain)
        driver(${name} OpenMP::OpenMP_C ${CMAKE_DL_LIBS})
        target_compile_options(bench_${name} PRIVATE -O3 -march=native -ffast-math)
    endforeach()
    target_sources(bench_cblas PRIVATE drivers/fortran_blas.c drivers/mkl_sparse.c)
    target_link_options(bench_cblas PRIVATE LINKER:--export-dynamic-symbol=mkl_serv_intel_cpu_true)
    target_compile_options(bench_cblas PRIVATE -mavx2 -mf16c)
endif()
