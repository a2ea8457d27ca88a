# A fuzzer for each parser. Only a build with XLAC_SANITIZE can link them, but
# every build compiles them.

add_library(XlacFuzzSupport OBJECT Support.cpp)
xlac_configure_target(XlacFuzzSupport)

foreach(parser Checkpoint Config Device Graph Npy StableHlo)
  # Both are models. Only a graph has a mutator, which knows protobuf.
  string(REGEX REPLACE "Graph|StableHlo" Model source ${parser})
  add_library(XlacFuzz${parser} OBJECT ${source}.cpp)
  xlac_configure_target(XlacFuzz${parser})
  if(XLAC_SANITIZE)
    string(TOLOWER xlac-fuzz-${parser} name)
    add_executable(${name})
    target_link_libraries(${name} PRIVATE XlacFuzz${parser} XlacFuzzSupport
      XlacCpuPasses XlacDevices XlacTensorFlowFormats XlacPasses
      -fsanitize=fuzzer)
  endif()
endforeach()

target_sources(XlacFuzzGraph PRIVATE Mutator.cpp)
target_include_directories(XlacFuzzGraph SYSTEM PRIVATE
  ${PROJECT_BINARY_DIR}/lib/TensorFlow)

if(XLAC_SANITIZE)
  foreach(library XlacDevices XlacFormats XlacGraph XlacCluster XlacLegalize
      XlacStableHlo XlacTensorFlowFormats)
    target_compile_options(${library} PRIVATE
      -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp)
  endforeach()
endif()
