add_library(harness STATIC dense.c measure.c outcrop_route.c settings.c sparse.c)
target_link_libraries(harness PUBLIC host_matrices internal rocblas hipblas)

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
endif()
