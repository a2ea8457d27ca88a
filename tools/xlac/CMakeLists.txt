add_xlac_tool(xlac
  CommandLine.cpp
  TfcompileFlags.cpp
  xlac.cpp
  LINK XlacDriver CLI11::CLI11
)
