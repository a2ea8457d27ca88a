add_xlac_library(XlacExternal
  HideWeights.cpp
  RevealWeights.cpp
  LINK XlacSimplify
)
