# Compiles a model as a step of a build. See docs/guide/building.md.

cmake_policy(PUSH)
cmake_policy(VERSION 3.20...3.25)

# Sets `result` to the triple that the project compiles for, or to nothing if
# that is this machine.
function(_xlac_find_triple result language)
  set(triple "${CMAKE_${language}_COMPILER_TARGET}")
  if(NOT triple AND CMAKE_CROSSCOMPILING)
    execute_process(COMMAND "${CMAKE_${language}_COMPILER}" -dumpmachine
      OUTPUT_VARIABLE triple OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    if(NOT triple MATCHES "^[^ -]+-[^ ]+$")
      message(FATAL_ERROR "xlac_add_model: cannot tell which machine "
        "${CMAKE_${language}_COMPILER} compiles for; give TRIPLE")
    endif()
  endif()
  set(${result} "${triple}" PARENT_SCOPE)
endfunction()

function(xlac_add_model name)
  set(settings TAGS CPU TRIPLE TARGET GPU)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "EXTERNAL_WEIGHTS"
    "MODEL;CHECKPOINT;${settings}"
    "SIGNATURE;FEEDS;FETCHES;CONSTANTS;SIZES;BOUNDS;OPTIONS")
  if(DEFINED ARG_UNPARSED_ARGUMENTS OR NOT DEFINED ARG_MODEL)
    message(FATAL_ERROR "xlac_add_model: expected NAME MODEL <path> and the "
      "keywords of docs/guide/building.md, but got: ${ARGV}")
  endif()
  if(NOT name MATCHES "^[A-Za-z_][A-Za-z0-9_]*$")
    message(FATAL_ERROR "xlac_add_model: '${name}' starts the names of the "
      "model's functions, so it must be a C identifier")
  endif()

  set(language C)
  if(NOT CMAKE_C_COMPILER_LOADED)
    set(language CXX)
  endif()
  if(NOT DEFINED ARG_TRIPLE)
    _xlac_find_triple(ARG_TRIPLE ${language})
  endif()
  if(NOT DEFINED ARG_CPU AND NOT ARG_TARGET STREQUAL "cuda")
    set(ARG_CPU "${XLAC_CPU}")
  endif()

  # xlac runs in the source folder, so every relative path starts there.
  cmake_path(ABSOLUTE_PATH ARG_MODEL NORMALIZE)
  set(options)
  if(DEFINED ARG_CHECKPOINT)
    cmake_path(ABSOLUTE_PATH ARG_CHECKPOINT NORMALIZE)
    list(APPEND options "--checkpoint=${ARG_CHECKPOINT}")
  endif()
  list(JOIN ARG_SIGNATURE ", " ARG_SIGNATURE)
  foreach(setting SIGNATURE ${settings})
    if(NOT "${ARG_${setting}}" STREQUAL "")
      string(TOLOWER ${setting} option)
      list(APPEND options "--${option}=${ARG_${setting}}")
    endif()
  endforeach()
  # The depfile names a file as it is given here, and CMake would take that to
  # be relative to the build folder.
  foreach(list FEEDS CONSTANTS)
    list(TRANSFORM ARG_${list} REPLACE "^([^=]+)=([^/].*[.]npy)$"
      "\\1=${CMAKE_CURRENT_SOURCE_DIR}/\\2")
  endforeach()
  list(TRANSFORM ARG_FEEDS PREPEND --feed=)
  list(TRANSFORM ARG_FETCHES PREPEND --fetch=)
  list(TRANSFORM ARG_CONSTANTS PREPEND --const=)
  list(TRANSFORM ARG_SIZES PREPEND --size=)
  list(TRANSFORM ARG_BOUNDS PREPEND --bound=)
  if(XLAC_CACHE_DIR)
    list(APPEND options "--cache-dir=${XLAC_CACHE_DIR}")
  endif()

  # A model that the build makes must be made first. The depfile lists the files
  # of a folder.
  set(inputs)
  if(NOT IS_DIRECTORY "${ARG_MODEL}")
    set(inputs "${ARG_MODEL}")
  endif()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.xlac")
  set(object "${folder}/${name}${CMAKE_${language}_OUTPUT_EXTENSION}")
  set(weights)
  if(ARG_EXTERNAL_WEIGHTS)
    set(weights "${folder}/${name}.weights")
    list(APPEND options --external-weights)
  endif()
  file(MAKE_DIRECTORY "${folder}")
  add_custom_command(OUTPUT "${object}" "${folder}/${name}.h" ${weights}
    COMMAND xlac::xlac "${ARG_MODEL}" ${ARG_FEEDS} ${ARG_FETCHES}
      ${ARG_CONSTANTS} ${ARG_SIZES} ${ARG_BOUNDS} ${options} ${ARG_OPTIONS}
      "--name=${name}" "--depfile=${folder}/${name}.d" -o "${object}"
    DEPENDS "$<TARGET_FILE:xlac::xlac>" ${inputs}
    DEPFILE "${folder}/${name}.d"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Compiling the model ${name}"
    VERBATIM)

  add_library(${name} STATIC "${object}" "${folder}/${name}.h")
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE ${language})
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${folder}>")
  if(ARG_EXTERNAL_WEIGHTS)
    set_target_properties(${name} PROPERTIES XLAC_WEIGHTS "${weights}")
    target_link_libraries(${name} INTERFACE
      "$<BUILD_INTERFACE:xlac::weights_file>")
  endif()
  if(UNIX)
    target_link_libraries(${name} INTERFACE m)
  endif()
  if(ARG_TARGET STREQUAL "cuda")
    target_link_libraries(${name} INTERFACE ${CMAKE_DL_LIBS})
  endif()
endfunction()

cmake_policy(POP)
