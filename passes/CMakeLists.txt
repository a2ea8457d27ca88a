add_subdirectory(Graph)
add_subdirectory(Cluster)
add_subdirectory(Legalize)
add_subdirectory(Simplify)
add_subdirectory(Narrow)
add_subdirectory(External)
add_subdirectory(Fusion)
add_subdirectory(Schedule)

add_xlac_library(XlacPasses
  Phases.cpp
  LINK XlacCluster XlacExternal XlacLegalize XlacSimplify XlacNarrow XlacFusion
    XlacSchedule
)
