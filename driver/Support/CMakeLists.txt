add_xlac_library(XlacDriverSupport
  Authorship.cpp
  Destinations.cpp
  DiagnosticPrinter.cpp
  Diagnostics.cpp
  OutputFiles.cpp
  Progress.cpp
  Reproducer.cpp
  TemporaryFile.cpp
  LINK XlacTensorFlowFormats fmt::fmt
)
