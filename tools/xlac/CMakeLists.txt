add_xlac_tool(xlac
  AotCompileCpu.cpp
  Bench.cpp
  Compile.cpp
  Cost.cpp
  FlagParser.cpp
  Inspect.cpp
  Run.cpp
  SharedFlags.cpp
  Tfcompile.cpp
  TfcompileFlags.cpp
  Verify.cpp
  xlac.cpp
  LINK XlacDriver CLI11::CLI11
)
