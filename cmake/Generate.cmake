# Runs the generator while configuring, and configures again when it or a spec table changes.
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
set(GENERATED ${PROJECT_BINARY_DIR}/generated)
file(GLOB generator_inputs ${PROJECT_SOURCE_DIR}/spec/*.toml ${PROJECT_SOURCE_DIR}/tools/generate/*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${generator_inputs})
execute_process(COMMAND ${Python3_EXECUTABLE} -B -m tools.generate code ${GENERATED}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND_ERROR_IS_FATAL ANY)
