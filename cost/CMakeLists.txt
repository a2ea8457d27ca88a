add_xlac_library(XlacCost
  Blocks.cpp
  Calibrate.cpp
  Compute.cpp
  Core.cpp
  Estimate.cpp
  Graph.cpp
  Trace.cpp
  Traffic.cpp
  LINK XlacCpu XlacCpuPasses XlacCudaKernels XlacDevices XlacPasses
)
