file(GLOB generated_modules ${GENERATED}/fortran/*.f90)
add_library(hipfort STATIC hipfort.f90 outcrop_batches.f90 outcrop_memory.f90 batches.c ${generated_modules})
set(modules ${PROJECT_BINARY_DIR}/include/hipfort/amdgcn)
set_target_properties(hipfort PROPERTIES OUTPUT_NAME hipfort-amdgcn Fortran_MODULE_DIRECTORY ${modules})
target_include_directories(hipfort PUBLIC ${modules})
target_link_libraries(hipfort PUBLIC amdhip64 rocblas hipblas hipsparse)
# The wrappers only pass addresses along, and there are thousands.
target_compile_options(hipfort PRIVATE "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-O1;-Wall;-Wno-maybe-uninitialized;-ffunction-sections>")

# ISO_Fortran_binding.h belongs to the Fortran compiler, which need not be the C compiler's sibling.
find_file(OUTCROP_FORTRAN_BINDING ISO_Fortran_binding.h HINTS ${CMAKE_Fortran_IMPLICIT_LINK_DIRECTORIES}
    PATH_SUFFIXES include REQUIRED)
configure_file(${OUTCROP_FORTRAN_BINDING} binding/ISO_Fortran_binding.h COPYONLY)
target_include_directories(hipfort SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/binding)

install(TARGETS hipfort DESTINATION lib)
install(DIRECTORY ${modules} DESTINATION include/hipfort)
