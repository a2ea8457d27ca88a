configure_file(Version.h.in ${PROJECT_BINARY_DIR}/include/xlac/Version.h @ONLY)

add_xlac_tool(xlac
  Amounts.cpp
  Authorship.cpp
  Batching.cpp
  Bench.cpp
  Blame.cpp
  Cache.cpp
  CommandLine.cpp
  Comparison.cpp
  Compilation.cpp
  Compile.cpp
  Cost.cpp
  Destinations.cpp
  Devices.cpp
  Diagnostics.cpp
  Elements.cpp
  Inputs.cpp
  Inspect.cpp
  OutputFiles.cpp
  Page.cpp
  Partition.cpp
  Parts.cpp
  Progress.cpp
  Report.cpp
  Reproducer.cpp
  Run.cpp
  Survey.cpp
  TemporaryFile.cpp
  Tfcompile.cpp
  TfcompileFlags.cpp
  Trials.cpp
  Verify.cpp
  xlac.cpp
  LINK XlacTensorFlowFormats XlacPasses XlacInterpreter XlacCost XlacCpu XlacCuda
    XlacTensorFlow CLI11::CLI11
)
