add_xlac_library(XlacDriverPipeline
  Calibrate.cpp
  ChosenSizes.cpp
  CodeGenerator.cpp
  Compilation.cpp
  Devices.cpp
  Entry.cpp
  KeptGraph.cpp
  Options.cpp
  PassRunner.cpp
  Products.cpp
  Resume.cpp
  Samples.cpp
  SignatureOptions.cpp
  Signatures.cpp
  VariantPlan.cpp
  Variants.cpp
  LINK XlacBackends XlacDriverSupport XlacCost XlacCpu XlacCuda
    XlacInterpreter XlacPasses
)
