add_xlac_library(XlacFusion
  AssignLayouts.cpp
  Fuse.cpp
  FuseReductions.cpp
  Grouping.cpp
  Layouts.cpp
  LiftConstants.cpp
  Outline.cpp
  ParallelizeReductions.cpp
  Phase.cpp
  Reductions.cpp
  SequenceReductions.cpp
  SplitConcats.cpp
  SplitReduction.cpp
  UseWinograd.cpp
  LINK XlacAnalysis XlacCoreDialect XlacReference
)
