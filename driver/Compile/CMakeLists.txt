add_xlac_library(XlacDriverCompile
  Compile.cpp
  Depfile.cpp
  LINK XlacDriverCache XlacDriverPartition
)
