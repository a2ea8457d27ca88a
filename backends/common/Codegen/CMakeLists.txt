add_xlac_library(XlacCodegen
  Codegen.cpp
  Outlining.cpp
  LINK XlacObject
)
