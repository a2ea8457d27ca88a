add_xlac_library(XlacDriverTfcompile
  Tfcompile.cpp
  LINK XlacDriverPipeline XlacTensorFlow
)
