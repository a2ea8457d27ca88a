set(headers)
foreach(schema DuccFft Export)
  add_custom_command(OUTPUT ${schema}_generated.h
    COMMAND flatbuffers::flatc --cpp ${CMAKE_CURRENT_SOURCE_DIR}/${schema}.fbs
    DEPENDS ${schema}.fbs)
  list(APPEND headers ${schema}_generated.h)
endforeach()
add_custom_target(xlac-flatbuffers DEPENDS ${headers})
add_dependencies(xlac-generated xlac-flatbuffers)

add_xlac_library(XlacStableHlo
  Bytecode.cpp
  Convert.cpp
  Decoder.cpp
  DuccFft.cpp
  Export.cpp
  NodeForm.cpp
  OpForms.cpp
  Program.cpp
  LINK XlacFormats XlacGraphDialect
)
target_include_directories(XlacStableHlo SYSTEM PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR})
