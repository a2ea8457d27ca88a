add_xlac_library(XlacAnalysis
  BlockFactors.cpp
  Contraction.cpp
  Fingerprint.cpp
  Groups.cpp
  Index.cpp
  Indexing.cpp
  Limits.cpp
  Shift.cpp
  TripCount.cpp
  Weights.cpp
  Widening.cpp
  Work.cpp
  LINK XlacCoreDialect
)
