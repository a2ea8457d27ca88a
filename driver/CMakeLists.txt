configure_file(${PROJECT_SOURCE_DIR}/include/xlac/Version.h.in
  ${PROJECT_BINARY_DIR}/include/xlac/Version.h @ONLY)

# Each of these uses only those above it.
add_subdirectory(Support)
add_subdirectory(Pipeline)
add_subdirectory(Cache)
add_subdirectory(Report)
add_subdirectory(Partition)
add_subdirectory(Compile)
add_subdirectory(Cost)
add_subdirectory(Inspect)
add_subdirectory(Run)
add_subdirectory(Tfcompile)

add_library(XlacDriver INTERFACE)
target_link_libraries(XlacDriver INTERFACE XlacDriverCompile XlacDriverCost
  XlacDriverInspect XlacDriverRun XlacDriverTfcompile)
