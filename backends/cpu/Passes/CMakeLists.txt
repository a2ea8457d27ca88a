add_xlac_library(XlacCpuPasses
  AssignLayouts.cpp
  Backend.cpp
  Layouts.cpp
  UseWinograd.cpp
  LINK XlacCpuKernels XlacRepacking
)
