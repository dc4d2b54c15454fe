# A prefix laid out like ROCm's. The libraries and the command install themselves, where they are defined.
include(CMakePackageConfigHelpers)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ ${GENERATED}/include/ DESTINATION include)
install(FILES LICENSE DESTINATION share/doc/outcrop)

set(packages ${PROJECT_BINARY_DIR}/packages)
configure_file(cmake/outcrop-targets.cmake.in ${packages}/cmake/outcrop/outcrop-targets.cmake @ONLY)

# `version` is ROCm 7.0's for that package, which is what a find_package call asks about.
function(package name version)
    set(stem ${packages}/cmake/${name}/${name}-config)
    file(WRITE ${stem}.cmake "set(outcrop_package ${name})\ninclude(\${CMAKE_CURRENT_LIST_DIR}/../outcrop/outcrop-targets.cmake)\n")
    write_basic_package_version_file(${stem}-version.cmake VERSION ${version} COMPATIBILITY AnyNewerVersion)
    if(ARGN)
        list(JOIN ARGN " " libraries)
        configure_file(cmake/package.pc.in ${packages}/pkgconfig/${name}.pc @ONLY)
    endif()
endfunction()

package(hip 7.0.0 -lamdhip64)
package(rocblas 5.0.0 -lrocblas -lamdhip64)
package(hipblas 3.0.0 -lhipblas -lamdhip64)
package(hipblas-common 1.2.0)
package(hipsparse 4.0.1 -lhipsparse -lamdhip64)
if(OUTCROP_HAS_FORTRAN)
    package(hipfort 0.7.0)
endif()
install(DIRECTORY ${packages}/ DESTINATION lib)
