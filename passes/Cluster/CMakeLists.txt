add_xlac_library(XlacCluster
  AcyclicGroups.cpp
  Advice.cpp
  Cluster.cpp
  Deadness.cpp
  ExtractCluster.cpp
  FindClusters.cpp
  FindCompilableClusters.cpp
  OutlineClusters.cpp
  ParsedFeeds.cpp
  PartialShapes.cpp
  Phase.cpp
  TrialLegalization.cpp
  Unsupported.cpp
  LINK XlacGraph
)
