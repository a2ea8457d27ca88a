add_subdirectory(Codegen)
add_subdirectory(Emit)
add_subdirectory(Object)

add_xlac_library(XlacExecutable
  Executable.cpp
  LINK XlacAnalysis
)

add_xlac_library(XlacRepacking
  Repacking.cpp
  LINK XlacCoreDialect XlacReference
)
