add_xlac_library(XlacDriverTfcompile
  Tfcompile.cpp
  LINK XlacDriverCompile XlacTensorFlow
)
