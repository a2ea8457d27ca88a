add_xlac_library(XlacAnalysis
  Contraction.cpp
  Fingerprint.cpp
  Groups.cpp
  Index.cpp
  Indexing.cpp
  Rounds.cpp
  Work.cpp
  LINK XlacCoreDialect
)
