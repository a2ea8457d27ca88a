include(Embed)
xlac_embed(${CMAKE_CURRENT_SOURCE_DIR}/Launch.c)

add_xlac_library(XlacTensorFlow
  KernelLibrary.cpp
  LINK XlacObject
)
