# Compiler settings, and the functions that declare xlac's targets.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The default build is optimised and keeps its assertions.
if(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O2)
endif()
add_compile_options(-Wall -Wextra -Wno-unused-parameter)
# A new enumerator must not fall silently through a switch.
add_compile_options(-Werror=switch)
add_link_options(-fuse-ld=lld)

option(XLAC_SANITIZE "Build with ASan and UBSan, and build the fuzzers" OFF)
if(XLAC_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all
    # LLVM's libraries are built without the type information that this needs.
    -fno-sanitize=vptr)
  add_compile_options(${sanitizers} -O1)
  add_link_options(${sanitizers})
endif()

# ccache caches nothing that uses a precompiled header without these settings.
find_program(XLAC_CCACHE ccache)
if(XLAC_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER env
    CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
    ${XLAC_CCACHE})
endif()
add_compile_options("SHELL:-Xclang -fno-pch-timestamp")

include_directories(${PROJECT_SOURCE_DIR}/include)
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS} ${PROJECT_BINARY_DIR}/include)

add_library(XlacPrecompiled OBJECT ${PROJECT_SOURCE_DIR}/cmake/Precompiled.cpp)
target_precompile_headers(XlacPrecompiled PRIVATE
  ${PROJECT_SOURCE_DIR}/cmake/Precompiled.h)

# Everything that TableGen writes. Libraries wait for it.
add_custom_target(xlac-generated)
add_dependencies(XlacPrecompiled xlac-generated)

# xlac_tablegen(<file.td> <output> <generator> [<output> <generator>]...)
# A generator is mlir-tblgen's arguments as one string.
function(xlac_tablegen definitions)
  set(LLVM_TARGET_DEFINITIONS ${definitions})
  while(ARGN)
    list(POP_FRONT ARGN output generator)
    separate_arguments(generator)
    cmake_path(GET output PARENT_PATH folder)
    file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder})
    mlir_tablegen(${output} ${generator})
  endwhile()
  string(MAKE_C_IDENTIFIER "Xlac/${definitions}" target)
  add_public_tablegen_target(${target})
  add_dependencies(xlac-generated ${target})
endfunction()

function(xlac_configure_target name)
  target_link_libraries(${name} PUBLIC ${ARGN} MLIR LLVM)
  target_precompile_headers(${name} REUSE_FROM XlacPrecompiled)
  add_dependencies(${name} xlac-generated)
endfunction()

# add_xlac_library(<name> <source>... [LINK <library>...])
function(add_xlac_library name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  xlac_configure_target(${name} ${ARG_LINK})
endfunction()

# add_xlac_tool(<name> <source>... [LINK <library>...])
function(add_xlac_tool name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  xlac_configure_target(${name} ${ARG_LINK})
endfunction()
