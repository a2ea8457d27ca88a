# Compiles the C code that xlac links into models.

include(Embed)

# Only the clang of this LLVM is sure to write bitcode that it can read.
find_program(XLAC_CLANG NAMES clang-22 clang
  HINTS ${LLVM_TOOLS_BINARY_DIR} NAMES_PER_DIR REQUIRED)

# xlac_embed_runtime(<file.c> <architecture>...)
# Embeds the bitcode of freestanding C as "<its stem>.<architecture>.bc".
function(xlac_embed_runtime source)
  cmake_path(GET source STEM stem)
  # Outlined atomics would need the compiler's support library.
  set(flags_aarch64 -mno-outline-atomics)
  set(flags_riscv64 -march=rv64gc -mabi=lp64d -mno-relax)
  foreach(architecture ${ARGN})
    set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/${stem}.${architecture}.bc)
    add_custom_command(OUTPUT ${bitcode}
      COMMAND ${XLAC_CLANG} --target=${architecture}-linux-gnu -std=c11 -O2
        -Wall -Wextra -Wno-unused-parameter -ffreestanding -nostdlibinc -fPIC
        -fno-semantic-interposition -fno-stack-protector -fno-ident
        -fasynchronous-unwind-tables -fno-unroll-loops -fno-vectorize
        ${flags_${architecture}} -I${PROJECT_SOURCE_DIR}/include
        -MD -MF ${bitcode}.d -emit-llvm -c ${source} -o ${bitcode}
      DEPENDS ${source}
      DEPFILE ${bitcode}.d
      VERBATIM
    )
    xlac_embed(${bitcode})
  endforeach()
endfunction()
