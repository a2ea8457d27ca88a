include(Embed)
foreach(device a100 h100 neoverse-n1 t4 zen3)
  xlac_embed(${CMAKE_CURRENT_SOURCE_DIR}/Devices/${device}.json)
endforeach()

add_xlac_library(XlacCost
  Blocks.cpp
  Calibrate.cpp
  Compute.cpp
  Core.cpp
  Device.cpp
  Estimate.cpp
  Graph.cpp
  Trace.cpp
  Traffic.cpp
  LINK XlacCpu XlacCudaKernels XlacPasses
)
