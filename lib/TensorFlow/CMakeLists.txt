protobuf_generate_cpp(proto_sources proto_headers
  Proto/CheckpointState.proto Proto/Config.proto Proto/CostGraph.proto
  Proto/SavedModel.proto Proto/TensorFlow.proto)
add_custom_target(xlac-protobuf DEPENDS ${proto_headers})
add_dependencies(xlac-generated xlac-protobuf)

add_xlac_library(XlacTensorFlowFormats
  Checkpoint/Checkpoint.cpp
  Checkpoint/Checksum.cpp
  Checkpoint/Slices.cpp
  Checkpoint/Table.cpp
  Export/CostGraph.cpp
  Export/InitNode.cpp
  Export/Remainder.cpp
  Export/TableUses.cpp
  Import/Attributes.cpp
  Import/Config.cpp
  Import/Effects.cpp
  Import/EntryFunction.cpp
  Import/Folders.cpp
  Import/Graph.cpp
  Import/Import.cpp
  Import/InlineCalls.cpp
  Import/JaxExport.cpp
  Import/MetaGraph.cpp
  Import/OutputArguments.cpp
  Import/SignatureChoice.cpp
  Import/Vocabulary.cpp
  Proto/FileKind.cpp
  Proto/Loader.cpp
  Proto/Messages.cpp
  Proto/Protos.cpp
  Proto/Tensors.cpp
  ${proto_sources}
  LINK XlacFormats XlacGraphDialect XlacStableHlo
)
target_include_directories(XlacTensorFlowFormats PRIVATE .)
target_include_directories(XlacTensorFlowFormats SYSTEM PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(XlacTensorFlowFormats PRIVATE
  protobuf::libprotobuf Snappy::snappy)
