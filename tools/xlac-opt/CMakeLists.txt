add_xlac_tool(xlac-opt
  PhasePasses.cpp
  TestEquivalence.cpp
  xlac-opt.cpp
  LINK XlacBackends XlacInterpreter XlacPasses
)
