add_custom_command(OUTPUT Export_generated.h
  COMMAND flatbuffers::flatc --cpp ${CMAKE_CURRENT_SOURCE_DIR}/Export.fbs
  DEPENDS Export.fbs)
add_custom_target(xlac-flatbuffers DEPENDS Export_generated.h)
add_dependencies(xlac-generated xlac-flatbuffers)

add_xlac_library(XlacStableHlo
  Bytecode.cpp
  Convert.cpp
  Decoder.cpp
  Export.cpp
  NodeForm.cpp
  OpForms.cpp
  Program.cpp
  LINK XlacFormats XlacGraphDialect
)
target_include_directories(XlacStableHlo SYSTEM PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR})
