cmake_minimum_required(VERSION 4.4)
project(Outcrop VERSION 0.1.0 LANGUAGES C)

option(OUTCROP_CUDA "Build the NVIDIA kernels if nvcc is found" ON)
option(OUTCROP_FORTRAN "Build the hipfort modules if a Fortran compiler is found" ON)
option(OUTCROP_TESTS "Build the tests, which need cmocka, the reference BLAS and CXSparse" OFF)
option(OUTCROP_RIVALS "Build the benchmark's drivers for the rivals that are installed" OFF)
set(OUTCROP_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

if(NOT PROJECT_IS_TOP_LEVEL)
    add_compile_options($<$<COMPILE_LANGUAGE:C>:-O2>) # a program that is being debugged still wants fast kernels
elseif(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
if(PROJECT_IS_TOP_LEVEL AND CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT) # a prefix of its own never shadows a real ROCm
    set(CMAKE_INSTALL_PREFIX /opt/outcrop CACHE PATH "" FORCE)
endif()

set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_FLAGS_RELEASE -O2)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# The build folder is laid out like the prefix, and either can be moved.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_INSTALL_RPATH $ORIGIN/../lib)

add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wshadow;-D_GNU_SOURCE>")
add_compile_options($<$<COMPILE_LANG_AND_ID:C,Clang>:-Wno-missing-field-initializers>) # what is left out is meant to be 0
if(OUTCROP_SANITIZE)
    add_compile_options("$<$<COMPILE_LANGUAGE:C>:-g1;-fsanitize=${OUTCROP_SANITIZE};-fno-sanitize-recover=all>")
    add_link_options(-fsanitize=${OUTCROP_SANITIZE})
endif()

find_package(Threads REQUIRED)
include(cmake/Generate.cmake)
include(cmake/Toolchains.cmake)

add_subdirectory(src)
if(OUTCROP_HAS_FORTRAN)
    add_subdirectory(fortran)
endif()
include(cmake/Install.cmake)
include(cmake/Redirect.cmake)
if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

add_subdirectory(bench)
add_subdirectory(cli)
add_subdirectory(examples)
if(OUTCROP_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
include(cmake/Package.cmake)
