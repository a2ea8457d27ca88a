add_xlac_library(XlacCpuPasses
  AssignLayouts.cpp
  Backend.cpp
  Codegen.cpp
  Layouts.cpp
  NarrowProducts.cpp
  Operands.cpp
  PanelLayout.cpp
  ReserveText.cpp
  SecureStrings.cpp
  UseWinograd.cpp
  LINK XlacCodegen XlacCpuKernels XlacRepacking XlacSimplify
)
