include(Runtime)
find_package(Threads REQUIRED)

xlac_embed_runtime(Runtime SOURCES Runtime/Runtime.c
  ARCHITECTURES x86_64 aarch64 riscv64)

add_xlac_library(XlacCpu
  Entries.cpp
  Features.cpp
  Fragment.cpp
  Inlining.cpp
  LinkedModule.cpp
  Load.cpp
  Machine.cpp
  ProgramTables.cpp
  Runtime.cpp
  Shards.cpp
  Sharing.cpp
  LINK XlacExecutable XlacAnalysis XlacCpuPasses XlacObject ${CMAKE_THREAD_LIBS_INIT}
)
