add_xlac_tool(xlac-opt
  Debugging.cpp
  PhasePasses.cpp
  TestEquivalence.cpp
  xlac-opt.cpp
  LINK XlacBackends XlacInterpreter XlacPasses
)
