if(NOT OUTCROP_HAS_CUDA)
    target_sources(outcrop PRIVATE absent.c)
    return()
endif()

set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "Cards that get machine code for the portable kernels; the rest compile PTX")
set(portable_code compute_80)
foreach(architecture ${CMAKE_CUDA_ARCHITECTURES})
    string(REGEX MATCH "^[0-9]+" number ${architecture})
    string(APPEND portable_code ,sm_${number})
endforeach()
set(portable_flags -DHOPPER=0 -arch=compute_80 -code=${portable_code})
separate_arguments(extra_flags UNIX_COMMAND "${CMAKE_CUDA_FLAGS}")
set(hopper_flags -DHOPPER=1 -gencode=arch=compute_90a,code=sm_90a)

# Compiles kernels/NAME.cu for each of the paths, and embeds the results as NAME_module.
function(cuda_module name)
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/kernels/${name}.cu)
    set(text "#include \"cuda/launch.h\"\n")
    foreach(path ${ARGN})
        set(image ${CMAKE_CURRENT_BINARY_DIR}/${name}_${path}.fatbin)
        add_custom_command(OUTPUT ${image} DEPENDS ${source} DEPFILE ${image}.d
            COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -fatbin -std=c++20 ${${path}_flags} ${extra_flags} -I${PROJECT_SOURCE_DIR}/src
                $<$<BOOL:${CMAKE_CUDA_HOST_COMPILER}>:-ccbin=${CMAKE_CUDA_HOST_COMPILER}>
                $<$<BOOL:${CMAKE_COMPILE_WARNING_AS_ERROR}>:-Werror=all-warnings> -MD -MF ${image}.d -o ${image} ${source}
            COMMAND_EXPAND_LISTS VERBATIM)
        list(APPEND images ${image})
        string(APPEND text "alignas(16) static const unsigned char ${path}[] = {\n#embed \"${image}\"\n};\n")
        string(APPEND slots ".${path} = ${path}, ")
    endforeach()
    set(embedding ${CMAKE_CURRENT_BINARY_DIR}/${name}_module.c)
    file(CONFIGURE OUTPUT ${embedding} CONTENT "${text}const struct module ${name}_module = {${slots}};\n")
    set_source_files_properties(${embedding} PROPERTIES OBJECT_DEPENDS "${images}")
    target_sources(cuda_backend PRIVATE ${embedding})
endfunction()

add_library(cuda_backend OBJECT
    driver.c factors.c gemm.c gemm_groups.c gemm_split.c gemm_thin.c hgemm.c hgemm_plan.c launch.c maps.c
    matrix_map.c memory.c
    properties.c sparse_maps.c sparse_multiply.c sparse_product.c sparse_sort.c sparse_sweep.c
    staging.c stream.c submit.c sums.c)
target_include_directories(cuda_backend SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(cuda_backend PRIVATE outcrop_internal)
target_link_libraries(outcrop PRIVATE cuda_backend)
cuda_module(factor portable hopper)
cuda_module(gemm portable hopper)
cuda_module(gemm_parts portable hopper)
cuda_module(gemm_thin portable hopper)
cuda_module(hgemm hopper)
cuda_module(maps portable hopper)
cuda_module(matrix_map portable hopper)
cuda_module(solve portable hopper)
cuda_module(sparse_maps portable hopper)
cuda_module(sparse_multiply portable hopper)
cuda_module(sparse_product portable hopper)
cuda_module(sparse_sort portable hopper)
cuda_module(sparse_sweep portable hopper)
cuda_module(sums portable hopper)
