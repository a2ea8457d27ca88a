add_xlac_library(XlacDriverRun
  Bench.cpp
  Bisect.cpp
  Comparison.cpp
  Elements.cpp
  Inputs.cpp
  IntegerSums.cpp
  LayerErrors.cpp
  NarrowedModel.cpp
  RoundingCost.cpp
  Run.cpp
  Trials.cpp
  Verify.cpp
  LINK XlacDriverReport
)
