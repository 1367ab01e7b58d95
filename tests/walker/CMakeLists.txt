add_executable(walker walker.c)
target_link_libraries(walker PRIVATE firmprof_host)
set_target_properties(walker PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
