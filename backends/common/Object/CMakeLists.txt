include(Embed)
xlac_embed(${PROJECT_SOURCE_DIR}/include/xlac/Backends/Common/Interface.h)
xlac_embed(${PROJECT_SOURCE_DIR}/include/xlac/Backends/Common/Runner.h)
xlac_embed(${PROJECT_SOURCE_DIR}/include/xlac/Backends/Common/Session.h)

add_xlac_library(XlacObject
  Dump.cpp
  Globals.cpp
  Header.cpp
  Jit.cpp
  Joining.cpp
  Linker.cpp
  Optimize.cpp
  Output.cpp
  Program.cpp
  ProgramDigest.cpp
  RunnerClass.cpp
  Seeding.cpp
  SharedLibrary.cpp
  Target.cpp
  WeightsFile.cpp
  LINK XlacAnalysis XlacCoreDialect XlacFormats fmt::fmt
)
