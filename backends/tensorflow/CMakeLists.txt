include(Embed)
xlac_embed(${CMAKE_CURRENT_SOURCE_DIR}/Launch.c)
xlac_embed(${PROJECT_SOURCE_DIR}/include/xlac/Backends/TensorFlow/TfcompileBase.h)

add_xlac_library(XlacTensorFlow
  KernelLibrary.cpp
  TfcompileClass.cpp
  LINK XlacObject fmt::fmt
)
