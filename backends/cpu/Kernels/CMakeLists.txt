add_xlac_library(XlacCpuKernels
  Contraction.cpp
  Kernel.cpp
  Loop.cpp
  MultiplyAdd.cpp
  Panels.cpp
  Reduction.cpp
  RegisterTile.cpp
  Relayout.cpp
  RowBlocks.cpp
  Skeleton.cpp
  Target.cpp
  TileModel.cpp
  Transpose.cpp
  Window.cpp
  Winograd.cpp
  LINK XlacAnalysis XlacDevices XlacEmit
)
