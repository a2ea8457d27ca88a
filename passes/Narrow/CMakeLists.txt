add_xlac_library(XlacNarrow
  Calibration.cpp
  Coding.cpp
  Encoding.cpp
  NarrowWeights.cpp
  ObserveProducts.cpp
  Product.cpp
  Readers.cpp
  Rounding.cpp
  ShareWeights.cpp
  LINK XlacSimplify
)
