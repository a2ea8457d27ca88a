add_xlac_library(XlacCudaPasses
  Backend.cpp
  Codegen.cpp
  ExpandFourier.cpp
  FuseAttention.cpp
  RefuseStrings.cpp
  SplitDepth.cpp
  UnrollLoops.cpp
  LINK XlacCodegen XlacCudaKernels XlacFusion XlacRepacking XlacSimplify
)
