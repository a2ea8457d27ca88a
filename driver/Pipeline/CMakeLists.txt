add_xlac_library(XlacDriverPipeline
  Batching.cpp
  Compilation.cpp
  Devices.cpp
  LINK XlacBackends XlacDriverSupport XlacCost XlacCpu XlacCuda
    XlacInterpreter XlacPasses
)
