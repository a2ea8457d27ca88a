add_subdirectory(tidy-plugin)
add_subdirectory(xlac)
add_subdirectory(xlac-opt)
add_subdirectory(xlac-sim)
