add_subdirectory(common)
add_subdirectory(cpu)
add_subdirectory(cuda)
add_subdirectory(interpreter)
add_subdirectory(tensorflow)

add_xlac_library(XlacBackends
  Backends.cpp
  LINK XlacCpuPasses XlacCudaPasses
)
