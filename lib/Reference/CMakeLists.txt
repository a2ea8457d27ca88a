add_xlac_library(XlacReference
  Bounds/Arithmetic.cpp
  Bounds/Bounds.cpp
  Bounds/Choices.cpp
  Bounds/Deviation.cpp
  Bounds/Functions.cpp
  Bounds/Sums.cpp
  Combining.cpp
  Contraction.cpp
  Elementwise.cpp
  Evaluate.cpp
  Fourier.cpp
  Movement.cpp
  Padding.cpp
  Strings.cpp
  Wide.cpp
  LINK XlacCoreDialect
)
