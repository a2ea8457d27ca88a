add_xlac_tool(xlac
  FlagParser.cpp
  TfcompileFlags.cpp
  xlac.cpp
  LINK XlacDriver CLI11::CLI11
)
