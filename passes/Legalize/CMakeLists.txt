file(GLOB lowerings CONFIGURE_DEPENDS Builders/*.cpp Ops/*.cpp State/*.cpp)
add_xlac_library(XlacLegalize
  Legalize.cpp
  Phase.cpp
  Probe.cpp
  SkipRoundings.cpp
  ${lowerings}

  ControlFlow/Branches.cpp
  ControlFlow/Counters.cpp
  ControlFlow/Growth.cpp
  ControlFlow/LoopReview.cpp
  ControlFlow/Loops.cpp
  ControlFlow/Regions.cpp

  Legalizer/ConstantEvaluator.cpp
  Legalizer/Legalizer.cpp
  Legalizer/MatchSignature.cpp
  Legalizer/Node.cpp
  Legalizer/NodeOrder.cpp
  Legalizer/SizeRules.cpp

  Registry/OpRegistry.cpp
  Registry/PrintSupportedOps.cpp
  Registry/Signature.cpp

  Sizes/EntrySizes.cpp
  Sizes/Movement.cpp
  Sizes/Narrowing.cpp
  Sizes/Ranges.cpp
  Sizes/Reshape.cpp
  Sizes/Size.cpp
  Sizes/SizeEvaluator.cpp
  Sizes/SizeTable.cpp
  Sizes/SizedBuilder.cpp

  LINK XlacAnalysis XlacCoreDialect XlacGraphDialect XlacReference
)
target_include_directories(XlacLegalize PRIVATE .)
target_link_libraries(XlacLegalize PRIVATE fmt::fmt)
