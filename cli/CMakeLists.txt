add_library(host_matrices STATIC matrix.c product.c read_matrix.c write_matrix.c)
target_include_directories(host_matrices PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(host_matrices PUBLIC amdhip64 hipsparse m)

add_executable(command bench.c info.c main.c spgemm.c)
set_target_properties(command PROPERTIES OUTPUT_NAME outcrop)
target_compile_definitions(command PRIVATE OUTCROP_VERSION="${PROJECT_VERSION}")
target_link_libraries(command PRIVATE harness outcrop)
install(TARGETS command DESTINATION bin)
