add_xlac_library(XlacNpy
  Input.cpp
  Npy.cpp
  LINK XlacSupport
)

protobuf_generate_cpp(proto_sources proto_headers
  CheckpointState.proto Config.proto CostGraph.proto SavedModel.proto
  TensorFlow.proto)
add_custom_target(xlac-protobuf DEPENDS ${proto_headers})
add_dependencies(xlac-generated xlac-protobuf)

add_xlac_library(XlacImport
  Attributes.cpp
  Checkpoint.cpp
  Checksum.cpp
  Config.cpp
  CostGraph.cpp
  Effects.cpp
  EntryFunction.cpp
  FileKind.cpp
  Folders.cpp
  GivenShape.cpp
  Graph.cpp
  Import.cpp
  InitNode.cpp
  InlineCalls.cpp
  Loader.cpp
  Messages.cpp
  MetaGraph.cpp
  OutputArguments.cpp
  Protos.cpp
  Remainder.cpp
  Slices.cpp
  Table.cpp
  TableUses.cpp
  Tensors.cpp
  Values.cpp
  ${proto_sources}
  LINK XlacGraphDialect XlacNpy
)
target_include_directories(XlacImport SYSTEM PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(XlacImport PRIVATE protobuf::libprotobuf)
