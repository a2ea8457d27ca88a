add_xlac_library(XlacCudaPasses
  Backend.cpp
  FuseAttention.cpp
  SplitDepth.cpp
  UnrollLoops.cpp
  LINK XlacFusion XlacRepacking XlacSimplify
)
