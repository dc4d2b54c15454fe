target_sources(outcrop PRIVATE
    backend.c gemm.c gemm_groups.c graph.c isa.c matrix_map.c memory.c pool.c sparse_product.c stream.c)

# Builds kernels/ for one instruction set, once for each element type.
function(cpu_kernels isa)
    foreach(variant f16:16:1 f32:32:1 f64:64:1 c32:32:2 c64:64:2)
        string(REPLACE ":" ";" variant ${variant})
        list(POP_FRONT variant type bits parts)
        set(target kernels_${type}_${isa})
        add_library(${target} OBJECT kernels/gemm.c kernels/gemm_dot.c kernels/gemm_pack.c kernels/gemm_tile.c kernels/table.c)
        if(NOT type STREQUAL f16)
            target_sources(${target} PRIVATE kernels/matrix_map.c kernels/sparse_product.c)
        endif()
        target_compile_definitions(${target} PRIVATE
            TYPE=${type} ISA=${isa} NUMBER_BITS=${bits} PARTS=${parts} SIMD_HEADER="cpu/simd/${isa}.h")
        # Kernels fuse by hand, so that a sum's bits do not depend on which tile computes it.
        target_compile_options(${target} PRIVATE ${ARGN} -ffp-contract=off -fvisibility=hidden -falign-loops=32)
        target_link_libraries(${target} PRIVATE internal)
        target_link_libraries(outcrop PRIVATE ${target})
    endforeach()
endfunction()

# A sparse row takes the same path on any thread, so there the compiler may fuse.
set_source_files_properties(kernels/sparse_product.c PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)

cpu_kernels(baseline)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set(avx2 -mavx2 -mfma -mf16c -mbmi -mbmi2)
    cpu_kernels(avx2 ${avx2})
    cpu_kernels(avx512 ${avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    cpu_kernels(neon)
endif()
