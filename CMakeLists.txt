cmake_minimum_required(VERSION 3.25)

# g++ and clang spell type names differently, and MLIR keys its type IDs on
# that spelling, so use the compiler that matches the libraries.
if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  set(CMAKE_C_COMPILER clang-22)
  set(CMAKE_CXX_COMPILER clang++-22)
endif()

project(xlac VERSION 0.1.0 LANGUAGES C CXX)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Dependencies)
include(AddXlac)
include(Layers)

add_subdirectory(include/xlac)
foreach(layer IN LISTS XLAC_LAYERS)
  add_subdirectory(${layer})
endforeach()
xlac_check_layers(${PROJECT_SOURCE_DIR})

include(Install)
