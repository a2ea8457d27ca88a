add_xlac_library(XlacFormats
  GivenShape.cpp
  Input.cpp
  Npy.cpp
  Values.cpp
  LINK XlacSupport
)
