# Compiles the C code that xlac links into models.

include(Embed)

# Only the clang of this LLVM is sure to write bitcode that it can read.
find_program(XLAC_CLANG NAMES clang-22 clang
  HINTS ${LLVM_TOOLS_BINARY_DIR} NAMES_PER_DIR REQUIRED)

find_program(XLAC_LLVM_LINK NAMES llvm-link-22 llvm-link
  HINTS ${LLVM_TOOLS_BINARY_DIR} NAMES_PER_DIR REQUIRED)

# xlac_embed_runtime(<name> SOURCES <file.c>... ARCHITECTURES <architecture>...)
# Embeds the bitcode of freestanding C as "<name>.<architecture>.bc".
function(xlac_embed_runtime name)
  cmake_parse_arguments(ARG "" "" "SOURCES;ARCHITECTURES" ${ARGN})
  # Outlined atomics would need the compiler's support library.
  set(flags_aarch64 -mno-outline-atomics)
  set(flags_riscv64 -march=rv64gc -mabi=lp64d -mno-relax)
  foreach(architecture ${ARG_ARCHITECTURES})
    set(parts)
    foreach(source ${ARG_SOURCES})
      cmake_path(GET source STEM stem)
      cmake_path(ABSOLUTE_PATH source)
      set(part ${CMAKE_CURRENT_BINARY_DIR}/${name}.${architecture}.${stem}.bc)
      add_custom_command(OUTPUT ${part}
        COMMAND ${XLAC_CLANG} --target=${architecture}-linux-gnu -std=c11 -O2
          -Wall -Wextra -Wno-unused-parameter -ffreestanding -nostdlibinc -fPIC
          -fno-semantic-interposition -fno-stack-protector -fno-ident
          -fasynchronous-unwind-tables -fno-unroll-loops -fno-vectorize
          ${flags_${architecture}} -I${PROJECT_SOURCE_DIR}/include
          -MD -MF ${part}.d -emit-llvm -c ${source} -o ${part}
        DEPENDS ${source}
        DEPFILE ${part}.d
        VERBATIM
      )
      list(APPEND parts ${part})
    endforeach()
    set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/${name}.${architecture}.bc)
    add_custom_command(OUTPUT ${bitcode}
      COMMAND ${XLAC_LLVM_LINK} ${parts} -o ${bitcode}
      DEPENDS ${parts}
      VERBATIM
    )
    xlac_embed(${bitcode})
  endforeach()
endfunction()
