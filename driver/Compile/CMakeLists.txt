add_xlac_library(XlacDriverCompile
  Compile.cpp
  LINK XlacDriverCache XlacDriverPartition
)
