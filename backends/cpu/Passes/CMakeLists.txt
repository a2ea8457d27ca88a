add_xlac_library(XlacCpuPasses
  AssignLayouts.cpp
  Backend.cpp
  Codegen.cpp
  Layouts.cpp
  UseWinograd.cpp
  LINK XlacCodegen XlacCpuKernels XlacRepacking
)
