add_xlac_library(XlacCpuPasses
  AssignLayouts.cpp
  Backend.cpp
  Codegen.cpp
  Layouts.cpp
  NarrowProducts.cpp
  Operands.cpp
  PanelLayout.cpp
  UseWinograd.cpp
  LINK XlacCodegen XlacCpuKernels XlacRepacking XlacSimplify
)
