target_sources(outcrop PRIVATE
    backend.c factors.c gemm.c gemm_groups.c graph.c isa.c maps.c memory.c pool.c share.c
    sparse_maps.c sparse_product.c sparse_rows.c sparse_sort.c stream.c sums.c)

# Builds kernels/ for one instruction set, once for each element type.
function(cpu_kernels isa)
    foreach(variant f16:16:1 bf16:16:1 f32:32:1 f64:64:1 c32:32:2 c64:64:2)
        string(REPLACE ":" ";" variant ${variant})
        list(POP_FRONT variant type bits parts)
        set(target kernels_${type}_${isa})
        set(sources gemm.c gemm_dot.c gemm_pack.c gemm_tile.c matvec.c reduce.c table.c vectors.c)
        if(parts EQUAL 1)
            list(APPEND sources tropical.c)
        endif()
        if(bits GREATER 16)
            list(APPEND sources factor.c interleave.c matrix_map.c solve.c ${sparse_kernels})
        endif()
        list(TRANSFORM sources PREPEND kernels/)
        add_library(${target} OBJECT ${sources})
        target_compile_definitions(${target} PRIVATE
            TYPE=${type} ISA=${isa} NUMBER_BITS=${bits} PARTS=${parts} BFLOAT=$<STREQUAL:${type},bf16>
            SIMD_HEADER="cpu/simd/${isa}.h")
        # Kernels fuse by hand, so that a sum's bits do not depend on which tile computes it.
        target_compile_options(${target} PRIVATE ${ARGN} -ffp-contract=off -fvisibility=hidden -falign-loops=32)
        target_link_libraries(${target} PRIVATE outcrop_internal)
        target_link_libraries(outcrop PRIVATE ${target})
    endforeach()
endfunction()

# A sparse row takes the same path on any thread, so there the compiler may fuse.
set(sparse_kernels sparse_entries.c sparse_multiply.c sparse_product.c sparse_sweep.c)
list(TRANSFORM sparse_kernels PREPEND kernels/ OUTPUT_VARIABLE fusing)
set_source_files_properties(${fusing} PROPERTIES COMPILE_OPTIONS "-ffp-contract=fast;-fno-math-errno")
# Loops over a row are short and sum in order, so vectors would only add branches.
set_property(SOURCE kernels/sparse_multiply.c kernels/sparse_sweep.c APPEND PROPERTY COMPILE_OPTIONS -fno-tree-vectorize)

cpu_kernels(baseline)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set(avx2 -mavx2 -mfma -mf16c -mbmi -mbmi2)
    cpu_kernels(avx2 ${avx2})
    if(OUTCROP_AVX512)
        cpu_kernels(avx512 ${avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
        set_source_files_properties(isa.c TARGET_DIRECTORY outcrop PROPERTIES COMPILE_DEFINITIONS HAS_AVX512)
    endif()
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    cpu_kernels(neon)
endif()
