add_subdirectory(Kernels)
add_subdirectory(Passes)
add_subdirectory(Program)
