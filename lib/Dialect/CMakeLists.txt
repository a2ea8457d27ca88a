add_xlac_library(XlacCoreDialect
  Core/CoreBuilder.cpp
  Core/CoreDialect.cpp
  Core/CoreOps.cpp
  Core/Inference.cpp
  Core/Seed.cpp
  LINK XlacSupport
)

add_xlac_library(XlacGraphDialect
  Graph/Clusters.cpp
  Graph/Cuts.cpp
  Graph/GraphDialect.cpp
  Graph/Traits.cpp
  LINK XlacSupport
)
