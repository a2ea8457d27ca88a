add_xlac_library(XlacCoreDialect
  Core/Attributes.cpp
  Core/CoreBuilder.cpp
  Core/CoreDialect.cpp
  Core/CoreInterfaces.cpp
  Core/Inference.cpp
  Core/Ports.cpp
  Core/Sizes.cpp
  Core/Ops/Combining.cpp
  Core/Ops/Control.cpp
  Core/Ops/Elementwise.cpp
  Core/Ops/Kernels.cpp
  Core/Ops/Layouts.cpp
  Core/Ops/Movement.cpp
  Core/Ops/Padding.cpp
  Core/Ops/Sources.cpp
  Core/Ops/Strings.cpp
  Core/Ops/Verification.cpp
  Core/Ops/Views.cpp
  Core/Seed.cpp
  Core/SharedState.cpp
  Core/Target.cpp
  LINK XlacSupport XlacText
)

add_xlac_library(XlacGraphDialect
  Graph/Clusters.cpp
  Graph/Cuts.cpp
  Graph/GraphDialect.cpp
  Graph/Traits.cpp
  LINK XlacSupport
)
