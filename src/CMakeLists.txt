# What a program that uses Outcrop sees.
add_library(outcrop_headers INTERFACE)
target_include_directories(outcrop_headers INTERFACE ${PROJECT_SOURCE_DIR}/include ${GENERATED}/include)

add_library(outcrop_internal INTERFACE)
target_include_directories(outcrop_internal INTERFACE ${CMAKE_CURRENT_SOURCE_DIR} ${GENERATED}/src)
target_link_libraries(outcrop_internal INTERFACE outcrop_headers)
target_compile_options(outcrop_internal INTERFACE -fno-semantic-interposition $<$<C_COMPILER_ID:GNU>:-fvect-cost-model=cheap>)

# A call's structs are written and read field by field within nanoseconds. Clearing them with `rep stos`, or reading
# two fields at once, costs more than a small product does.
set(call_path_flags -fno-tree-slp-vectorize)
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    list(APPEND call_path_flags -mmemset-strategy=vector_loop:512:noalign,libcall:-1:noalign)
endif()

function(shared_library name soname_version exports)
    add_library(${name} SHARED ${ARGN})
    set_target_properties(${name} PROPERTIES SOVERSION ${soname_version} LINK_DEPENDS ${exports})
    target_link_libraries(${name} PUBLIC outcrop_headers PRIVATE outcrop_internal)
    target_compile_options(${name} PRIVATE ${call_path_flags})
    target_link_options(${name} PRIVATE LINKER:--version-script=${exports})
    install(TARGETS ${name} DESTINATION lib)
endfunction()

shared_library(outcrop 0 ${CMAKE_CURRENT_SOURCE_DIR}/core/outcrop.map
    ${GENERATED}/src/blas_signatures.c
    api/blas/gemm.c api/blas/level1.c api/blas/level2.c api/blas/level3.c api/blas/log.c api/blas/numerics.c
    api/blas/observe.c api/blas/signature.c api/blas/solvers.c
    blas/job.c blas/lu.c blas/products.c blas/qr.c blas/triangular.c core/backend.c )
target_link_libraries(outcrop PRIVATE Threads::Threads m ${CMAKE_DL_LIBS})
target_link_options(outcrop PRIVATE LINKER:-z,nodelete) # the pool's threads outlive a dlclose
target_compile_options(outcrop PRIVATE -ffp-contract=off) # an estimate has to come out the same wherever it is inlined
add_subdirectory(cpu)
add_subdirectory(cuda)

# These four have ROCm 7's sonames.
shared_library(amdhip64 7 ${GENERATED}/src/hip.map
    api/hip/copy.c api/hip/device.c api/hip/error.c api/hip/memory.c api/hip/stream.c)
shared_library(rocblas 5 ${GENERATED}/src/rocblas.map
    ${GENERATED}/src/rocblas_entries.c api/rocblas/handle.c api/rocblas/library.c api/rocblas/transfer.c
    api/rocblas/workspace.c)
target_compile_definitions(rocblas PRIVATE OUTCROP_VERSION="${PROJECT_VERSION}")
shared_library(hipblas 3 ${GENERATED}/src/hipblas.map
    ${GENERATED}/src/hipblas_entries.c api/hipblas/auxiliary.c)
shared_library(hipsparse 4 ${GENERATED}/src/hipsparse.map
    ${GENERATED}/src/hipsparse_entries.c api/hipsparse/arguments.c api/hipsparse/conversions.c api/hipsparse/csrgemm2.c
    api/hipsparse/descriptors.c api/hipsparse/multiply.c api/hipsparse/objects.c api/hipsparse/products.c
    api/hipsparse/sorts.c api/hipsparse/sweeps.c api/hipsparse/vectors.c
    blas/job.c sparse/arrange.c sparse/convert.c sparse/indices.c sparse/multiply.c sparse/product.c sparse/sweeps.c)
target_compile_definitions(hipsparse PRIVATE OUTCROP_VERSION="${PROJECT_VERSION}")
foreach(library amdhip64 rocblas hipblas hipsparse)
    target_link_libraries(${library} PRIVATE outcrop)
endforeach()
target_link_libraries(hipblas PRIVATE rocblas)
if(OUTCROP_SANITIZE) # these only pass their arguments on, and would take minutes to instrument
    set_source_files_properties(${GENERATED}/src/rocblas_entries.c ${GENERATED}/src/hipblas_entries.c
        PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
endif()
