include(Runtime)
xlac_embed_runtime(Launcher SOURCES Launcher/Launcher.c
  ARCHITECTURES x86_64 aarch64)

add_xlac_library(XlacCuda
  Compile.cpp
  DeviceModule.cpp
  HostModule.cpp
  Load.cpp
  Machine.cpp
  Order.cpp
  Plan.cpp
  PlanJson.cpp
  LINK XlacAnalysis XlacCudaMath XlacCudaPasses XlacCudaSimulator
    XlacExecutable XlacObject ${CMAKE_DL_LIBS}
)
