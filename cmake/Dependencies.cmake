# Finds LLVM, MLIR and the other libraries that xlac is built on.

find_program(XLAC_LLVM_CONFIG llvm-config-22 REQUIRED)
execute_process(COMMAND ${XLAC_LLVM_CONFIG} --libdir
  OUTPUT_VARIABLE llvm_libdir OUTPUT_STRIP_TRAILING_WHITESPACE)

find_package(MLIR 22.1 REQUIRED CONFIG HINTS ${llvm_libdir}/cmake/mlir)
list(APPEND CMAKE_MODULE_PATH ${MLIR_CMAKE_DIR} ${LLVM_CMAKE_DIR})
include(TableGen)
include(AddLLVM)
include(AddMLIR)

find_package(Protobuf REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(FlatBuffers REQUIRED)
find_package(Snappy REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
